package dev.holdup.micrometer;

import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.Statistic;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A timer's measurements for a StatsD registry, which sends each as one counter line at each poll.
 * For a {@code FunctionTimer} it would send a line for every event: millions for a hot lock.
 *
 * <p>The registry iterates over these once, at registration, and from then on sends their values
 * unchanged. So those must be increases. Any later reader, such as {@code /actuator/metrics}, gets
 * totals, and takes nothing away from the next poll.
 */
final class StatsdTimer implements Iterable<Measurement> {
  private final Tally tally;
  private final AtomicBoolean registered = new AtomicBoolean();

  StatsdTimer(Tally tally) {
    this.tally = tally;
  }

  @Override
  public Iterator<Measurement> iterator() {
    boolean polled = !registered.getAndSet(true);
    // A counter line has a whole number. Rounding the total keeps the errors from adding up.
    LongSupplier millis = () -> Math.round(tally.read().value() * 1000);
    return List.of(
            measurement(Statistic.COUNT, () -> tally.read().count(), polled),
            measurement(Statistic.TOTAL_TIME, millis, polled))
        .iterator();
  }

  private static Measurement measurement(Statistic statistic, LongSupplier total, boolean polled) {
    AtomicLong sent = new AtomicLong();
    // Micrometer 1.9 has no constructor that takes a DoubleSupplier.
    Supplier<Double> value =
        () -> {
          long now = total.getAsLong();
          return (double) (polled ? now - sent.getAndSet(now) : now);
        };
    return new Measurement(value, statistic);
  }
}
