package dev.holdup.export.otlp;

import static dev.holdup.export.otlp.Collector.attributes;
import static dev.holdup.export.otlp.Collector.hex;
import static dev.holdup.export.otlp.Collector.metricsOf;
import static dev.holdup.export.otlp.Shops.LOCKS;
import static dev.holdup.export.otlp.Shops.shop;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** Metrics by way of OTLP and of {@code /metrics}. */
@Execution(CONCURRENT)
class RoutesIT {
  @AutoClose private final Collector collector;

  RoutesIT() throws IOException {
    collector = new Collector();
  }

  @Test
  void bothCarryTheSameSeriesWithTheSameValues() throws Exception {
    try (Child child = shop("sdk", "platform", collector).start()) {
      String request = play(child);
      eventually(
          () -> {
            assertThat(collector.metrics).isNotEmpty();
            List<Metric> pushed = metricsOf(collector.metrics.get(collector.metrics.size() - 1));
            Scrape scrape = child.metrics();
            assertThat(scrape.sum("holdup_findings")).isEqualTo(1);
            long compared = pushed.stream().mapToLong(metric -> compare(metric, scrape)).sum();
            assertThat(scrape.text().lines().filter(line -> line.startsWith("holdup_")))
                .hasSize((int) compared);
          });
      assertThat(waitsForPermits().flatMap(point -> point.getExemplarsList().stream()))
          .map(exemplar -> hex(exemplar.getTraceId()))
          .isNotEmpty()
          .containsOnly(request);
    }
  }

  @Test
  @Tag("full")
  void deltasAddUpToTheTotalsAndTheLastIsSentAtExit() throws Exception {
    double seconds;
    try (Child child =
        shop("sdk", "platform", collector)
            .environment("OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE", "delta")
            .start()) {
      play(child);
      seconds =
          child.metrics().of("holdup_wait_duration_seconds_sum", "programs.tracing.Shop.permits");
      eventually(() -> assertThat(waitsForPermits()).hasSizeGreaterThan(2));
      child.runTo("ended");
      assertThat(child.finish()).isZero();
    }
    assertThat(waitsForPermits().mapToLong(HistogramDataPoint::getCount).sum()).isEqualTo(1);
    assertThat(waitsForPermits().mapToDouble(HistogramDataPoint::getSum).sum())
        .isCloseTo(seconds, within(1e-9));
    assertThat(metricsOf(collector.metrics.get(0)))
        .filteredOn(Metric::hasSum)
        .map(metric -> metric.getSum().getAggregationTemporality())
        .containsOnly(AggregationTemporality.AGGREGATION_TEMPORALITY_DELTA);
  }

  @Test
  @Tag("full")
  void withOtlpOffNoExporterIsLoadedAndExemplarsStillWork(@TempDir Path folder) throws Exception {
    Path classes = folder.resolve("classes.log");
    Launch launch =
        shop("sdk", "platform", collector)
            .options("")
            .environment("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url())
            .flags("-Xlog:class+load:file=\"" + classes + '"');
    try (Child child = launch.start()) {
      String request = play(child);
      eventually(() -> assertThat(openMetrics(child)).contains("trace_id=\"" + request));
      child.runTo("ended");
      assertThat(child.finish()).isZero();
    }
    assertThat(collector.requests).isEmpty();
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("dev.holdup.libraries.trace.SpanReader"))
        .noneMatch(line -> line.matches(".*dev\\.holdup\\.(export\\.otlp|shaded\\.otel).*"));
  }

  /** Runs the program up to its finding. Returns the trace that waited for the permit. */
  private static String play(Child child) throws Exception {
    child.runTo("started");
    String request = child.runTo(LOCKS.get(0)).substring(0, 32);
    for (String lock : LOCKS.subList(1, LOCKS.size())) {
      child.runTo(lock);
    }
    child.runTo("finding");
    return request;
  }

  private Stream<HistogramDataPoint> waitsForPermits() {
    return collector.metrics.stream()
        .flatMap(push -> metricsOf(push).stream())
        .filter(metric -> metric.getName().equals("holdup.wait.duration"))
        .flatMap(metric -> metric.getHistogram().getDataPointsList().stream())
        .filter(point -> attributes(point.getAttributesList()).get("lock").endsWith("permits"));
  }

  /** Finds a metric under the name that Prometheus gives it, and counts the series compared. */
  private static long compare(Metric metric, Scrape scrape) {
    String name =
        metric.getName().replace('.', '_')
            + (metric.getUnit().equals("s") ? "_seconds" : "")
            + (metric.hasSum() ? "_total" : "");
    assertThat(metric.getUnit()).matches("s|\\{\\w+}|");
    List<NumberDataPoint> numbers =
        metric.hasSum()
            ? metric.getSum().getDataPointsList()
            : metric.getGauge().getDataPointsList();
    for (NumberDataPoint point : numbers) {
      List<Double> scraped = values(scrape, name, point.getAttributesList());
      if (name.equals("holdup_agent_cpu_seconds_total")) {
        // The scrape came after the push, which itself used the processor.
        assertThat(scraped).hasSize(1);
        assertThat(point.getAsDouble()).isPositive().isLessThanOrEqualTo(scraped.get(0));
      } else {
        assertThat(scraped).containsExactly(point.getAsDouble());
      }
    }
    long series = numbers.size();
    for (HistogramDataPoint point : metric.getHistogram().getDataPointsList()) {
      List<KeyValue> labels = point.getAttributesList();
      assertThat(values(scrape, name + "_sum", labels)).containsExactly(point.getSum());
      assertThat(values(scrape, name + "_count", labels))
          .containsExactly((double) point.getCount());
      List<Double> buckets = values(scrape, name + "_bucket", labels);
      long below = 0;
      for (int i = 0; i < point.getBucketCountsCount(); i++) {
        below += point.getBucketCounts(i);
        assertThat(buckets.get(i)).isEqualTo((double) below);
      }
      series += 2 + point.getBucketCountsCount();
    }
    return series;
  }

  private static List<Double> values(Scrape scrape, String name, List<KeyValue> labels) {
    String[] wanted =
        attributes(labels).entrySet().stream().map(Object::toString).toArray(String[]::new);
    return scrape.lines(name, wanted).stream()
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }

  private static String openMetrics(Child child) throws IOException {
    URLConnection connection =
        URI.create("http://127.0.0.1:" + child.port() + "/metrics")
            .toURL()
            .openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Accept", "application/openmetrics-text; version=1.0.0");
    try (InputStream reply = connection.getInputStream()) {
      return new String(reply.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
