package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.permits.LimitReading;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Follows the least number of permits in use, one {@code leak} period after another. */
final class RisingFloors {
  /** The period that is under way for one limit. */
  private static final class Period {
    final FloorTrend trend = new FloorTrend();
    long start;
    long returnedBefore;
    long limit;
    long least;
    double sum;
    int samples;
  }

  private final Clock clock;
  private Map<Object, Period> before = new HashMap<>();
  private Map<Object, Period> current = new HashMap<>();

  RisingFloors(Clock clock) {
    this.clock = clock;
  }

  /** A limit that is left out of a pass had nothing in use, and starts afresh. */
  void beginPass() {
    before = current;
    current = new HashMap<>();
  }

  FloorTrend follow(LimitReading reading, long now) {
    Period period = Objects.requireNonNullElseGet(before.get(reading.limit()), Period::new);
    current.put(reading.limit(), period);
    long used = reading.counts().used();
    period.least = Math.min(period.least, reading.leastUsed());
    period.sum += used;
    period.samples++;
    period.trend.dip(reading.leastUsed());
    if (period.start == 0 || clock.age(period.start, now) >= reading.stats().leakNanos) {
      if (period.start == 0 || period.limit != reading.counts().limit()) {
        // An estimate that grows brings older permits to light, which is no rise.
        period.trend.restart();
      } else {
        long returned = reading.returned() - period.returnedBefore;
        period.trend.add(
            new FloorTrend.Period(period.least, period.sum / period.samples, returned));
      }
      period.start = now;
      period.returnedBefore = reading.returned();
      period.limit = reading.counts().limit();
      period.least = used;
      period.sum = used;
      period.samples = 1;
    }
    return period.trend;
  }
}
