package dev.holdup.export.instruments;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One metric with the series that it has in one snapshot. Every exporter starts from this.
 *
 * <p>The Micrometer binder compiles its own copy of this file, so it may use only the JDK. A family
 * crosses the bridge to the binder as a map. Keys may be added to that, but never renamed or
 * removed, since the binder may be of another release.
 *
 * @param name as OpenTelemetry and Micrometer name it: dotted, and without a unit
 * @param unit {@code s}, or a UCUM annotation such as <code>{permit}</code>, or empty
 * @param points no two of which have the same labels
 */
public record Family(
    String name, String prometheusName, String unit, String help, Type type, List<Point> points) {

  /** How the values behave. Counters and histograms hold totals since the agent started. */
  public enum Type {
    COUNTER,
    GAUGE,
    HISTOGRAM,
    /** A gauge that is always 1, with its information in its labels. */
    INFO
  }

  /**
   * One series. The lists are empty unless it is a histogram, whose value is its sum.
   *
   * @param generation stays the same object while the series' totals continue, even if the series
   *     is absent for a time. A series that starts again from zero has a new one.
   * @param bounds the buckets' inclusive upper bounds
   * @param counts not cumulative, and one more than there are bounds
   */
  public record Point(
      Map<String, String> labels,
      Object generation,
      double value,
      List<Double> bounds,
      List<Long> counts,
      List<Exemplar> exemplars) {

    /** A point of any type but a histogram. */
    public Point(Map<String, String> labels, Object generation, double value) {
      this(labels, generation, value, List.of(), List.of(), List.of());
    }

    public long count() {
      return counts.stream().mapToLong(Long::longValue).sum();
    }

    public Point withLabels(Map<String, String> others) {
      return new Point(others, generation, value, bounds, counts, exemplars);
    }

    private Map<String, Object> toMap() {
      return counts.isEmpty()
          ? Map.of("labels", labels, "generation", generation, "value", value)
          : Map.of(
              "labels", labels,
              "generation", generation,
              "value", value,
              "bounds", bounds,
              "counts", counts,
              "exemplars", exemplars.stream().map(Exemplar::toMap).toList());
    }

    private static Point fromMap(Map<String, Object> map) {
      return new Point(
          get(map, "labels"),
          get(map, "generation"),
          get(map, "value"),
          list(map, "bounds"),
          list(map, "counts"),
          maps(map, "exemplars").map(Exemplar::fromMap).toList());
    }
  }

  /** An event of a histogram, and the application's span in which it happened. */
  public record Exemplar(double value, long epochNanos, String traceId, String spanId) {
    public long epochMillis() {
      return epochNanos / 1_000_000;
    }

    private Map<String, Object> toMap() {
      return Map.of(
          "value", value, "epochMillis", epochMillis(), "traceId", traceId, "spanId", spanId);
    }

    private static Exemplar fromMap(Map<String, Object> map) {
      long millis = get(map, "epochMillis");
      return new Exemplar(
          get(map, "value"), millis * 1_000_000, get(map, "traceId"), get(map, "spanId"));
    }
  }

  public boolean inSeconds() {
    return unit.equals("s");
  }

  /** Its Prometheus name without the suffix that a counter's or an info's samples have. */
  public String prometheusStem() {
    return prometheusName.replaceFirst("_(total|info)$", "");
  }

  public Family withPoints(List<Point> others) {
    return new Family(name, prometheusName, unit, help, type, others);
  }

  /** The form in which it crosses the bridge, where only the JDK's types are shared. */
  public Map<String, Object> toMap() {
    return Map.of(
        "name", name,
        "prometheusName", prometheusName,
        "unit", unit,
        "help", help,
        "type", type.name(),
        "points", points.stream().map(Point::toMap).toList());
  }

  /** Reads what {@link #toMap} wrote. */
  public static Family fromMap(Map<String, Object> map) {
    return new Family(
        get(map, "name"),
        get(map, "prometheusName"),
        get(map, "unit"),
        get(map, "help"),
        Type.valueOf(get(map, "type")),
        maps(map, "points").map(Point::fromMap).toList());
  }

  private static Stream<Map<String, Object>> maps(Map<String, Object> map, String key) {
    return Family.<Map<String, Object>>list(map, key).stream();
  }

  private static <T> List<T> list(Map<String, Object> map, String key) {
    return map.containsKey(key) ? get(map, key) : List.of();
  }

  // The bridge's version fixes its types.
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <T> T get(Map<String, Object> map, String key) {
    Object value = map.get(key);
    if (value == null) {
      throw new IllegalStateException(
          "The agent gave no \"" + key + "\". Use the agent and holdup-micrometer of one release.");
    }
    return (T) value;
  }
}
