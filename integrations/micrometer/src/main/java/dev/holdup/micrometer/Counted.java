package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * How much of each series one registry has been given, so that it gets no event twice.
 *
 * <p>This outlives the series' meter, and the binder too. An entry is held weakly by the series'
 * generation, so it lasts for just as long as the agent could bring those totals back.
 */
final class Counted {
  /** A counter's value, or a histogram's count and sum. */
  record Totals(long count, double value) {
    static final Totals ZERO = new Totals(0, 0);

    Totals plus(Totals other) {
      return new Totals(count + other.count, value + other.value);
    }
  }

  private static final Map<MeterRegistry, Counted> ALL = new WeakHashMap<>();

  private final Map<Object, Map<Readings.Key, Totals>> byGeneration = new WeakHashMap<>();

  private Counted() {}

  static Counted in(MeterRegistry registry) {
    synchronized (ALL) {
      return ALL.computeIfAbsent(registry, any -> new Counted());
    }
  }

  synchronized Totals soFar(Readings.Series series) {
    return byGeneration
        .getOrDefault(series.point().generation(), Map.of())
        .getOrDefault(series.key(), Totals.ZERO);
  }

  /** Returns what the series has gained since the last call, which from now on is counted. */
  synchronized Totals takeIncrease(Readings.Series series) {
    Family.Point point = series.point();
    Totals before = soFar(series);
    Totals now =
        new Totals(Math.max(before.count, point.count()), Math.max(before.value, point.value()));
    if (!now.equals(before)) {
      byGeneration
          .computeIfAbsent(point.generation(), any -> new HashMap<>())
          .put(series.key(), now);
    }
    return new Totals(now.count - before.count, now.value - before.value);
  }
}
