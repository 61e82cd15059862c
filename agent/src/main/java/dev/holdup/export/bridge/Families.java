package dev.holdup.export.bridge;

import dev.holdup.export.instruments.Instrument;
import dev.holdup.export.instruments.Instruments;
import dev.holdup.model.Histogram;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The metrics as maps and lists.
 *
 * <p>A family has a dotted {@code name}, a {@code prometheusName}, a {@code unit}, {@code help}, a
 * {@code type} and {@code points}. A point has {@code labels}, a {@code generation} and a {@code
 * value}, which for a histogram is its sum. That also has upper {@code bounds}, {@code counts} that
 * are not cumulative and end with the one above all bounds, and {@code exemplars}.
 *
 * <p>A lock's points have its {@link LockSnapshot#generation}, and the agent's own have its start.
 */
public final class Families {
  private Families() {}

  public static List<Map<String, Object>> of(Snapshot snapshot) {
    Map<List<String>, Object> generations = new HashMap<>();
    for (LockSnapshot lock : snapshot.series()) {
      generations.put(List.of(lock.lock(), lock.kind().label()), lock.generation());
    }
    Function<Map<String, String>, Object> generation =
        labels ->
            generations.getOrDefault(
                Arrays.asList(labels.get("lock"), labels.get("kind")), snapshot.started());
    return Instruments.ALL.stream()
        .map(
            one ->
                Map.<String, Object>of(
                    "name",
                    one.name(),
                    "prometheusName",
                    one.prometheusName(),
                    "unit",
                    one.unit(),
                    "help",
                    one.help(),
                    "type",
                    one.type().name(),
                    "points",
                    one.points(snapshot).stream()
                        .map(its -> point(its, generation.apply(its.labels())))
                        .toList()))
        .toList();
  }

  private static Map<String, Object> point(Instrument.Point point, Object generation) {
    if (point instanceof Instrument.Value one) {
      return Map.of("labels", one.labels(), "generation", generation, "value", one.value());
    }
    Histogram histogram = ((Instrument.Distribution) point).histogram();
    return Map.of(
        "labels",
        point.labels(),
        "generation",
        generation,
        "value",
        histogram.sumSeconds(),
        "bounds",
        Histogram.BOUNDS,
        "counts",
        histogram.counts(),
        "exemplars",
        histogram.exemplars().stream().map(Families::exemplar).toList());
  }

  private static Map<String, Object> exemplar(Histogram.Exemplar one) {
    return Map.of(
        "value",
        one.seconds(),
        "epochMillis",
        one.epochNanos() / 1_000_000,
        "traceId",
        one.trace().traceId(),
        "spanId",
        one.trace().spanId());
  }
}
