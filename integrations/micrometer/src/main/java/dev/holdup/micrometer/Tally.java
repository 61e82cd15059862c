package dev.holdup.micrometer;

import dev.holdup.micrometer.Counted.Totals;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The totals behind one counter or timer: what its series have gained since it was registered.
 *
 * <p>Most registries take a new meter to start from zero, and publish its first value as an
 * increase. So that value holds only what the registry has not been given by an earlier meter.
 */
final class Tally {
  /**
   * A step registry reads a meter as each step begins, and again to publish the step before. So
   * whichever of these is the first to see an increase, it has been published by the third.
   */
  private static final int READS_TO_PUBLISH = 3;

  /** One read of a timer calls its functions several times, closer together than this. */
  private static final long ONE_READ = TimeUnit.MILLISECONDS.toNanos(100);

  /** For a registry that has stopped reading. It is two steps of five minutes. */
  private static final long LONGEST_WAIT = TimeUnit.MINUTES.toNanos(10);

  private final Supplier<List<Readings.Series>> series;
  private final Counted counted;
  private final LongSupplier nanos;

  private Totals totals = Totals.ZERO;
  private int readsToGo;
  private long lastRead;
  private long lastIncrease;

  Tally(Supplier<List<Readings.Series>> series, Counted counted, LongSupplier nanos) {
    this.series = series;
    this.counted = counted;
    this.nanos = nanos;
    lastRead = nanos.getAsLong() - ONE_READ;
  }

  /** For the registry alone, whose reads show how far it has published. */
  synchronized Totals read() {
    update();
    long now = nanos.getAsLong();
    if (now - lastRead >= ONE_READ) {
      lastRead = now;
      readsToGo = Math.max(0, readsToGo - 1);
    }
    return totals;
  }

  synchronized void update() {
    for (Readings.Series one : series.get()) {
      add(counted.takeIncrease(one));
    }
  }

  synchronized void add(Totals increase) {
    if (!increase.equals(Totals.ZERO)) {
      totals = totals.plus(increase);
      readsToGo = READS_TO_PUBLISH;
      lastIncrease = nanos.getAsLong();
    }
  }

  /** Whether the meter can be removed without losing events. */
  synchronized boolean isPublished() {
    return readsToGo == 0 || nanos.getAsLong() - lastIncrease > LONGEST_WAIT;
  }
}
