package dev.holdup.export.prometheus;

import dev.holdup.export.instruments.Family;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Exemplar;
import io.prometheus.metrics.model.snapshots.Exemplars;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot.InfoDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricMetadata;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Converts a family to the Prometheus client's data model.
 *
 * <p>The Micrometer binder compiles its own copy of this file, against the oldest client that it
 * supports, so that the application's registry shows exactly what {@code /metrics} does.
 */
public final class PrometheusModel {
  private PrometheusModel() {}

  public static MetricSnapshot of(Family family) {
    MetricMetadata about =
        new MetricMetadata(
            family.prometheusStem(), family.help(), family.inSeconds() ? Unit.SECONDS : null);
    Stream<Family.Point> points = family.points().stream();
    return switch (family.type()) {
      case COUNTER ->
          new CounterSnapshot(
              about,
              points
                  .map(one -> new CounterDataPointSnapshot(one.value(), labels(one), null, 0))
                  .toList());
      case GAUGE ->
          new GaugeSnapshot(
              about,
              points
                  .map(one -> new GaugeDataPointSnapshot(one.value(), labels(one), null))
                  .toList());
      case INFO ->
          new InfoSnapshot(
              about, points.map(one -> new InfoDataPointSnapshot(labels(one))).toList());
      case HISTOGRAM -> new HistogramSnapshot(about, points.map(PrometheusModel::buckets).toList());
    };
  }

  private static HistogramDataPointSnapshot buckets(Family.Point point) {
    List<Double> bounds = new ArrayList<>(point.bounds());
    bounds.add(Double.POSITIVE_INFINITY);
    return new HistogramDataPointSnapshot(
        ClassicHistogramBuckets.of(bounds, point.counts()),
        point.value(),
        labels(point),
        Exemplars.of(point.exemplars().stream().map(PrometheusModel::exemplar).toList()),
        0);
  }

  private static Exemplar exemplar(Family.Exemplar event) {
    return Exemplar.builder()
        .value(event.value())
        .traceId(event.traceId())
        .spanId(event.spanId())
        .timestampMillis(event.epochMillis())
        .build();
  }

  private static Labels labels(Family.Point point) {
    Map<String, String> all = point.labels();
    return Labels.of(all.keySet().toArray(String[]::new), all.values().toArray(String[]::new));
  }
}
