package dev.holdup.export.otlp;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Snapshot;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.metrics.InstrumentType;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import io.opentelemetry.sdk.resources.Resource;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Sends the metrics at each interval, and once more at the end. */
final class MetricPush {
  private final Health health;
  private final OtlpWarnings warnings;
  private final MetricExporter exporter;
  private final SnapshotMetrics metrics;
  private final Resource resource;
  private final long intervalNanos;

  MetricPush(
      OtlpSettings settings, Supplier<Snapshot> snapshots, Health health, OtlpWarnings warnings) {
    this.health = health;
    this.warnings = warnings;
    this.exporter = settings.metricExporter();
    this.metrics =
        new SnapshotMetrics(
            snapshots,
            exporter.getAggregationTemporality(InstrumentType.HISTOGRAM),
            settings.exemplars());
    this.resource = settings.resource();
    this.intervalNanos = settings.metricInterval().toNanos();
  }

  void runUntil(CountDownLatch closing) {
    long next = System.nanoTime() + intervalNanos;
    try {
      for (boolean last = false; !last; ) {
        last = closing.await(next - System.nanoTime(), TimeUnit.NANOSECONDS);
        next = System.nanoTime() + intervalNanos;
        push();
      }
    } catch (InterruptedException outOfTime) {
      Thread.currentThread().interrupt();
    }
  }

  private void push() {
    try {
      CompletableResultCode result = exporter.export(metrics.produce(resource));
      // After a partial success the next delta must not repeat the points that were stored.
      if (result.isSuccess() || PartlyRejected.itemsIn(result) > 0) {
        metrics.delivered();
      }
      if (!result.isSuccess()) {
        health.add(Health.Count.ERRORS_EXPORTER, 1);
      }
    } catch (RuntimeException | VirtualMachineError e) {
      warnings.failed("the collector", e.toString());
      health.add(Health.Count.ERRORS_EXPORTER, 1);
    }
  }
}
