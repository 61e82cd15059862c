package dev.holdup.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One metric with all its series, as the agent's bridge gives it.
 *
 * @param name dotted, with no unit
 * @param timed whether its values are in seconds
 */
record Family(
    String name, String prometheusName, boolean timed, String help, Type type, List<Point> points) {
  enum Type {
    COUNTER(Meter.Type.COUNTER),
    GAUGE(Meter.Type.GAUGE),
    HISTOGRAM(Meter.Type.TIMER),
    INFO(Meter.Type.GAUGE);

    private final Meter.Type meter;

    Type(Meter.Type meter) {
      this.meter = meter;
    }
  }

  /**
   * One series. The lists are empty unless it is a histogram, whose value is its sum.
   *
   * @param generation the same object for as long as the totals go on from earlier ones, even
   *     across a time without the series. The agent drops it when they can no longer do so.
   * @param counts not cumulative, and one more than there are bounds
   */
  record Point(
      Map<String, String> labels,
      Object generation,
      double value,
      List<Double> bounds,
      List<Long> counts,
      List<Trace> traces) {
    long count() {
      return counts.stream().mapToLong(Long::longValue).sum();
    }

    Point withLabels(Map<String, String> others) {
      return new Point(others, generation, value, bounds, counts, traces);
    }

    static Point of(Map<String, Object> map) {
      return new Point(
          get(map, "labels"),
          get(map, "generation"),
          get(map, "value"),
          list(map, "bounds"),
          list(map, "counts"),
          maps(map, "exemplars").map(Trace::of).toList());
    }
  }

  /** An event of a histogram, and the application's span in which it happened. */
  record Trace(double value, long epochMillis, String traceId, String spanId) {
    static Trace of(Map<String, Object> map) {
      return new Trace(
          get(map, "value"), get(map, "epochMillis"), get(map, "traceId"), get(map, "spanId"));
    }
  }

  /** The series as a registry's filters see it. */
  Meter.Id id(Point point) {
    List<Tag> tags =
        point.labels().entrySet().stream()
            .map(one -> Tag.of(one.getKey(), one.getValue()))
            .toList();
    return new Meter.Id(name, Tags.of(tags), timed ? "seconds" : null, help, type.meter);
  }

  /** Its Prometheus name without the suffix that a counter's or an info's samples have. */
  String prometheusStem() {
    return prometheusName.replaceFirst("_(total|info)$", "");
  }

  Family withPoints(List<Point> others) {
    return new Family(name, prometheusName, timed, help, type, others);
  }

  static Family of(Map<String, Object> map) {
    return new Family(
        get(map, "name"),
        get(map, "prometheusName"),
        "s".equals(map.get("unit")),
        get(map, "help"),
        Type.valueOf(get(map, "type")),
        maps(map, "points").map(Point::of).toList());
  }

  private static Stream<Map<String, Object>> maps(Map<String, Object> map, String key) {
    return Family.<Map<String, Object>>list(map, key).stream();
  }

  private static <T> List<T> list(Map<String, Object> map, String key) {
    return map.containsKey(key) ? get(map, key) : List.of();
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // The bridge's version fixes its types.
  private static <T> T get(Map<String, Object> map, String key) {
    Object value = map.get(key);
    if (value == null) {
      throw new IllegalStateException(
          "The agent gave no \"" + key + "\". Use the agent and holdup-micrometer of one release.");
    }
    return (T) value;
  }
}
