package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;

/** The series in Micrometer's Prometheus registry, from 1.13 on. */
final class PrometheusSeries {
  private PrometheusSeries() {}

  static Binding in(MeterRegistry meters, Scrapes scrapes) {
    PrometheusRegistry registry = ((PrometheusMeterRegistry) meters).getPrometheusRegistry();
    MultiCollector collector = () -> new MetricSnapshots(scrapes.next(PrometheusModel::of));
    return Binding.of(
        registry, () -> registry.register(collector), () -> registry.unregister(collector));
  }
}
