package dev.holdup.micrometer;

import io.micrometer.core.instrument.MeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exemplars.Exemplar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The series in the Prometheus registry of Micrometer 1.12 and before, which later releases keep as
 * {@code micrometer-registry-prometheus-simpleclient}.
 */
final class SimpleclientSeries extends Collector {
  private final Scrapes scrapes;

  private SimpleclientSeries(Scrapes scrapes) {
    this.scrapes = scrapes;
  }

  @SuppressWarnings("deprecation") // Applications still use it.
  static Binding in(MeterRegistry meters, Scrapes scrapes) {
    CollectorRegistry registry =
        ((io.micrometer.prometheus.PrometheusMeterRegistry) meters).getPrometheusRegistry();
    Collector collector = new SimpleclientSeries(scrapes);
    return Binding.of(
        registry, () -> registry.register(collector), () -> registry.unregister(collector));
  }

  @Override
  public List<MetricFamilySamples> collect() {
    return scrapes.next(SimpleclientSeries::convert);
  }

  private static MetricFamilySamples convert(Family family) {
    List<Sample> samples = new ArrayList<>();
    for (Family.Point point : family.points()) {
      if (family.type() == Family.Type.HISTOGRAM) {
        addHistogram(samples, family.prometheusName(), point);
      } else {
        samples.add(sample(family.prometheusName(), point.labels(), point.value(), null));
      }
    }
    return new MetricFamilySamples(
        family.prometheusStem(),
        family.inSeconds() ? "seconds" : "",
        Type.valueOf(family.type().name()),
        family.help(),
        samples);
  }

  private static void addHistogram(List<Sample> samples, String name, Family.Point point) {
    double count = 0;
    double lower = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < point.counts().size(); i++) {
      double upper = i < point.bounds().size() ? point.bounds().get(i) : Double.POSITIVE_INFINITY;
      Map<String, String> labels = new LinkedHashMap<>(point.labels());
      labels.put("le", doubleToGoString(upper));
      count += point.counts().get(i).doubleValue();
      samples.add(sample(name + "_bucket", labels, count, exemplar(point, lower, upper)));
      lower = upper;
    }
    samples.add(sample(name + "_count", point.labels(), count, null));
    samples.add(sample(name + "_sum", point.labels(), point.value(), null));
  }

  private static @Nullable Exemplar exemplar(Family.Point point, double lower, double upper) {
    for (Family.Exemplar event : point.exemplars()) {
      if (lower < event.value() && event.value() <= upper) {
        return new Exemplar(
            event.value(),
            event.epochMillis(),
            "span_id",
            event.spanId(),
            "trace_id",
            event.traceId());
      }
    }
    return null;
  }

  private static Sample sample(
      String name, Map<String, String> labels, double value, @Nullable Exemplar exemplar) {
    return new Sample(
        name, List.copyOf(labels.keySet()), List.copyOf(labels.values()), value, exemplar);
  }
}
