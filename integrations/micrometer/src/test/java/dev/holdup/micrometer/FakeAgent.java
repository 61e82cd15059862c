package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A binder on a mock clock, with locks whose totals the test sets. */
final class FakeAgent implements AutoCloseable {
  static final String ACQUISITIONS = "holdup.acquisitions";
  static final String HOLDS = "holdup.hold.duration";
  static final String OLDEST = "holdup.hold.oldest";
  static final String USED = "holdup.permits.used";

  /** Each acquisition was held for this long. */
  static final double HOLD_SECONDS = 0.0004;

  private record Lock(String name, Object generation, long count) {
    Family.Point value(double value) {
      return new Family.Point(Map.of("lock", name), generation, value);
    }

    Family.Point holds() {
      return new Family.Point(
          Map.of("lock", name),
          generation,
          count * HOLD_SECONDS,
          List.of(0.0001, 0.001),
          List.of(0L, count, 0L),
          List.of(
              new Family.Exemplar(HOLD_SECONDS, 1_000_000_000, "ab".repeat(16), "cd".repeat(8))));
    }
  }

  final MockClock clock = new MockClock();
  final HoldupMetrics binder = newBinder();

  private final Map<String, Lock> shown = new ConcurrentHashMap<>();
  private final Map<String, Object> generations = new ConcurrentHashMap<>();

  HoldupMetrics newBinder() {
    return new HoldupMetrics(this::families, clock::monotonicTime);
  }

  <T extends MeterRegistry> T bind(T registry) {
    binder.bindTo(registry);
    return registry;
  }

  /** Shows the lock with this many acquisitions. Its gauges have the same number. */
  void show(String lock, long count) {
    shown.put(lock, new Lock(lock, generations.computeIfAbsent(lock, any -> new Object()), count));
  }

  /** Takes its series away. They can come back and go on from their totals. */
  void hide(String lock) {
    shown.remove(lock);
  }

  /** Takes its series away. Any later ones begin from zero. */
  void forget(String lock) {
    hide(lock);
    generations.remove(lock);
  }

  /** Lets time pass, and does what the binder's thread does. */
  void pass(Duration time) {
    clock.add(time);
    binder.update();
  }

  private List<Family> families() {
    return List.of(
        family(ACQUISITIONS, "_total", Family.Type.COUNTER, one -> one.value((double) one.count)),
        family(HOLDS, "_seconds", Family.Type.HISTOGRAM, Lock::holds),
        family(OLDEST, "_seconds", Family.Type.GAUGE, one -> one.value((double) one.count)),
        family(USED, "", Family.Type.GAUGE, one -> one.value((double) one.count)));
  }

  private Family family(
      String name, String suffix, Family.Type type, Function<Lock, Family.Point> point) {
    return new Family(
        name,
        name.replace('.', '_') + suffix,
        suffix.equals("_seconds") ? "s" : "",
        "Help.",
        type,
        shown.values().stream().map(point).toList());
  }

  @Override
  public void close() {
    binder.close();
  }
}
