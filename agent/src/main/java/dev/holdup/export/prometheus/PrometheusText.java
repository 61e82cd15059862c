package dev.holdup.export.prometheus;

import dev.holdup.export.instruments.Instrument;
import dev.holdup.export.instruments.Instrument.Distribution;
import dev.holdup.export.instruments.Instrument.Point;
import dev.holdup.export.instruments.Instrument.Value;
import dev.holdup.export.instruments.Instruments;
import dev.holdup.model.Histogram;
import dev.holdup.model.Snapshot;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.expositionformats.OpenMetricsTextFormatWriter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the instruments through Micrometer's Prometheus registry.
 *
 * <p>Micrometer's meters cannot take a histogram that was aggregated elsewhere, and each would read
 * its own moment. So one collector on the registry turns one snapshot into all the series.
 */
public final class PrometheusText {
  private static final List<Double> BOUNDS =
      Stream.concat(Histogram.BOUNDS.stream(), Stream.of(Double.POSITIVE_INFINITY)).toList();

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(new BucketExemplarsOnly());

  public PrometheusText(Supplier<Snapshot> snapshots) {
    MultiCollector collector = () -> collect(snapshots.get());
    registry.getPrometheusRegistry().register(collector);
  }

  /** Of OpenMetrics, which alone has exemplars, or of the older text. */
  public static String contentType(boolean openMetrics) {
    return openMetrics
        ? OpenMetricsTextFormatWriter.CONTENT_TYPE
        : PrometheusTextFormatWriter.CONTENT_TYPE;
  }

  public byte[] scrape(String contentType) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream(1 << 16);
    registry.scrape(text, contentType);
    return text.toByteArray();
  }

  private static MetricSnapshots collect(Snapshot snapshot) {
    return new MetricSnapshots(
        Instruments.ALL.stream().map(one -> family(one, one.points(snapshot))).toList());
  }

  private static MetricSnapshot family(Instrument instrument, List<Point> points) {
    // The writers add these suffixes themselves.
    String name = instrument.prometheusName().replaceFirst("_(total|info)$", "");
    MetricMetadata metadata =
        new MetricMetadata(
            name, instrument.help(), instrument.unit().equals("s") ? Unit.SECONDS : null);
    return switch (instrument.type()) {
      case COUNTER ->
          new CounterSnapshot(
              metadata,
              map(
                  points,
                  Value.class,
                  one -> new CounterDataPointSnapshot(one.value(), labels(one), null, 0)));
      case GAUGE ->
          new GaugeSnapshot(
              metadata,
              map(
                  points,
                  Value.class,
                  one -> new GaugeDataPointSnapshot(one.value(), labels(one), null)));
      case INFO ->
          new InfoSnapshot(
              metadata, map(points, Value.class, one -> new InfoDataPointSnapshot(labels(one))));
      case HISTOGRAM ->
          new HistogramSnapshot(metadata, map(points, Distribution.class, PrometheusText::buckets));
    };
  }

  private static <P extends Point, T> List<T> map(
      List<Point> points, Class<P> type, Function<P, T> convert) {
    return points.stream().map(type::cast).map(convert).toList();
  }

  private static HistogramDataPointSnapshot buckets(Distribution point) {
    Histogram histogram = point.histogram();
    return new HistogramDataPointSnapshot(
        ClassicHistogramBuckets.of(BOUNDS, histogram.counts()),
        histogram.sumSeconds(),
        labels(point),
        Exemplars.of(histogram.exemplars().stream().map(PrometheusText::exemplar).toList()),
        0);
  }

  private static Exemplar exemplar(Histogram.Exemplar event) {
    return Exemplar.builder()
        .value(event.seconds())
        .traceId(event.trace().traceId())
        .spanId(event.trace().spanId())
        .timestampMillis(event.epochNanos() / 1_000_000)
        .build();
  }

  /** Micrometer's default puts one on _count too, for which Prometheus 2.42 drops the scrape. */
  private static final class BucketExemplarsOnly implements PrometheusConfig {
    @Override
    public @Nullable String get(String key) {
      return null;
    }

    @Override
    public Properties prometheusProperties() {
      return new Properties();
    }
  }

  private static Labels labels(Point point) {
    return Labels.of(List.copyOf(point.labels().keySet()), List.copyOf(point.labels().values()));
  }
}
