package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;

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
    return new MetricSnapshots(scrapes.next(PrometheusModel::of));
  }
}
