package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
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
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The series in Micrometer's Prometheus registry, from 1.13 on. */
final class PrometheusSeries implements Binding, MultiCollector {
  private final PrometheusRegistry registry;
  private final Scrapes scrapes;

  private PrometheusSeries(PrometheusRegistry registry, Scrapes scrapes) {
    this.registry = registry;
    this.scrapes = scrapes;
  }

  static Binding in(MeterRegistry meters, Scrapes scrapes) {
    return new PrometheusSeries(
        ((PrometheusMeterRegistry) meters).getPrometheusRegistry(), scrapes);
  }

  @Override
  public Object target() {
    return registry;
  }

  @Override
  public void add() {
    registry.register(this);
  }

  @Override
  public void remove() {
    registry.unregister(this);
  }

  @Override
  public MetricSnapshots collect() {
    return new MetricSnapshots(scrapes.next(PrometheusSeries::convert));
  }

  private static MetricSnapshot convert(Family family) {
    MetricMetadata about =
        new MetricMetadata(
            family.prometheusStem(), family.help(), family.timed() ? Unit.SECONDS : null);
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
      case HISTOGRAM ->
          new HistogramSnapshot(about, points.map(PrometheusSeries::buckets).toList());
    };
  }

  private static HistogramDataPointSnapshot buckets(Family.Point point) {
    List<Double> bounds =
        Stream.concat(point.bounds().stream(), Stream.of(Double.POSITIVE_INFINITY)).toList();
    return new HistogramDataPointSnapshot(
        ClassicHistogramBuckets.of(bounds, point.counts()),
        point.value(),
        labels(point),
        Exemplars.of(point.traces().stream().map(PrometheusSeries::exemplar).toList()),
        0);
  }

  private static Exemplar exemplar(Family.Trace event) {
    return Exemplar.builder()
        .value(event.value())
        .traceId(event.traceId())
        .spanId(event.spanId())
        .timestampMillis(event.epochMillis())
        .build();
  }

  private static Labels labels(Family.Point point) {
    Map<String, String> all = point.labels();
    return Labels.of(List.copyOf(all.keySet()), List.copyOf(all.values()));
  }
}
