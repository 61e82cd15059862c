package dev.holdup.analysis.holds;

import dev.holdup.base.clock.Clock;
import dev.holdup.record.limit.LimitReading;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Follows the least number of permits in use, one {@code leak} period after another. */
final class RisingFloors {
  /** The period that is under way for one limit. */
  private static final class OpenPeriod {
    final FloorTrend trend = new FloorTrend();
    long start;
    long returnedBefore;
    long limit;
    long least;
    double sum;
    int samples;
  }

  private final Clock clock;
  private Map<Object, OpenPeriod> before = new HashMap<>();
  private Map<Object, OpenPeriod> current = new HashMap<>();

  RisingFloors(Clock clock) {
    this.clock = clock;
  }

  /** A limit that is left out of a pass had nothing in use, and starts afresh. */
  void beginPass() {
    before = current;
    current = new HashMap<>();
  }

  /**
   * Adds a reading.
   *
   * @param excused permits that have long been out and are known to be no leak
   */
  FloorTrend follow(LimitReading reading, long excused, long now) {
    OpenPeriod period = Objects.requireNonNullElseGet(before.get(reading.limit()), OpenPeriod::new);
    current.put(reading.limit(), period);
    long used = Math.max(0, reading.counts().used() - excused);
    long least = Math.max(0, reading.leastUsed() - excused);
    period.least = Math.min(period.least, least);
    period.sum += used;
    period.samples++;
    period.trend.dip(least);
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
