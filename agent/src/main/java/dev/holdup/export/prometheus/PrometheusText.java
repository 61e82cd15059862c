package dev.holdup.export.prometheus;

import dev.holdup.base.model.Snapshot;
import dev.holdup.export.instruments.Instruments;
import io.prometheus.metrics.expositionformats.ExpositionFormatWriter;
import io.prometheus.metrics.expositionformats.OpenMetricsTextFormatWriter;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Supplier;

/** Writes all series from one fresh snapshot, with the Prometheus client's text writers. */
public final class PrometheusText {
  private final Supplier<Snapshot> snapshots;

  public PrometheusText(Supplier<Snapshot> snapshots) {
    this.snapshots = snapshots;
  }

  /** The media type of OpenMetrics, which alone has exemplars, or of the older text format. */
  public static String contentType(boolean openMetrics) {
    return openMetrics
        ? OpenMetricsTextFormatWriter.CONTENT_TYPE
        : PrometheusTextFormatWriter.CONTENT_TYPE;
  }

  public byte[] scrape(String contentType) throws IOException {
    // Exemplars stay on the buckets only. For one on _count, Prometheus 2.42 drops the scrape.
    ExpositionFormatWriter writer =
        contentType.equals(OpenMetricsTextFormatWriter.CONTENT_TYPE)
            ? OpenMetricsTextFormatWriter.builder()
                .setExemplarsOnAllMetricTypesEnabled(false)
                .build()
            : PrometheusTextFormatWriter.create();
    ByteArrayOutputStream text = new ByteArrayOutputStream(1 << 16);
    writer.write(text, collect(snapshots.get()));
    return text.toByteArray();
  }

  private static MetricSnapshots collect(Snapshot snapshot) {
    return new MetricSnapshots(
        Instruments.ALL.stream().map(one -> PrometheusModel.of(one.read(snapshot))).toList());
  }
}
