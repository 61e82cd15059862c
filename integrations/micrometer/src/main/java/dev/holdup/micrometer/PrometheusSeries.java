package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;

/**
 * The series in a Prometheus registry. No meter can take a histogram that was aggregated elsewhere,
 * so they come from a collector, which turns one snapshot into all of them at each scrape.
 */
final class PrometheusSeries implements Binding, MultiCollector {
  /**
   * One collector to a registry, however many binders there are: a second would fail every scrape.
   */
  private static final Set<PrometheusRegistry> TAKEN =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final PrometheusRegistry registry;
  private final Map<String, String> common = new HashMap<>();
  private volatile boolean collecting;

  private PrometheusSeries(PrometheusMeterRegistry meters, Tags tags) {
    registry = meters.getPrometheusRegistry();
    tags.forEach(
        tag -> common.put(meters.config().namingConvention().tagKey(tag.getKey()), tag.getValue()));
  }

  static Binding in(MeterRegistry meters, Tags tags) {
    return new PrometheusSeries((PrometheusMeterRegistry) meters, tags);
  }

  @Override
  public void update() {
    if (TAKEN.add(registry)) {
      registry.register(this);
      collecting = true;
    }
  }

  @Override
  public void remove() {
    if (collecting) {
      registry.unregister(this);
      TAKEN.remove(registry);
    }
  }

  @Override
  public MetricSnapshots collect() {
    return new MetricSnapshots(Agent.read().stream().map(this::convert).toList());
  }

  private MetricSnapshot convert(Family family) {
    // The writers add these suffixes themselves.
    String name = family.prometheusName().replaceFirst("_(total|info)$", "");
    MetricMetadata about =
        new MetricMetadata(name, family.help(), family.timed() ? Unit.SECONDS : null);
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
      case HISTOGRAM -> new HistogramSnapshot(about, points.map(this::buckets).toList());
    };
  }

  private HistogramDataPointSnapshot buckets(Family.Point point) {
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

  private Labels labels(Family.Point point) {
    Map<String, String> all = new HashMap<>(common);
    all.putAll(point.labels());
    return Labels.of(List.copyOf(all.keySet()), List.copyOf(all.values()));
  }
}
