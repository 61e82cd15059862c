package dev.holdup.micrometer;

import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    COUNTER,
    GAUGE,
    HISTOGRAM,
    INFO
  }

  /**
   * One series. The lists are empty unless it is a histogram, whose value is its sum.
   *
   * @param counts not cumulative, and one more than there are bounds
   */
  record Point(
      Map<String, String> labels,
      double value,
      List<Double> bounds,
      List<Long> counts,
      List<Trace> traces) {
    long count() {
      return counts.stream().mapToLong(Long::longValue).sum();
    }

    static Point of(Map<String, Object> map) {
      return new Point(
          get(map, "labels"),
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
    return (T) Objects.requireNonNull(map.get(key), key);
  }
}
