package dev.holdup.export.otlp;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Health;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.time.Duration;
import java.util.List;

/** Sends the queue's events as spans, in batches. */
final class SpanPush {
  /** At most a quarter of the SDK's batch size: a span with two deep stacks takes over 10 KB. */
  private static final int DEFAULT_BATCH = Budget.SPAN_BATCH.entries();

  private final Health health;
  private final OtlpWarnings warnings;
  private final SpanExporter exporter;
  private final Spans spans;
  private final int capacity;
  private final int batchSize;
  private final Duration delay;

  SpanPush(OtlpSettings settings, Health health, OtlpWarnings warnings) {
    this.health = health;
    this.warnings = warnings;
    this.exporter = settings.spanExporter();
    this.spans = new Spans(settings.resource(), settings.spanLimits(), health.read().version());
    this.capacity =
        Math.min(
            settings.count("otel.bsp.max.queue.size", SpanQueue.DEFAULT_CAPACITY), SpanQueue.MOST);
    this.batchSize = settings.count("otel.bsp.max.export.batch.size", DEFAULT_BATCH);
    this.delay = settings.spanDelay();
  }

  /** Runs until the queue is closed and empty, or the thread is interrupted. */
  void drain(SpanQueue queue) throws InterruptedException {
    queue.limit(capacity);
    while (!Thread.currentThread().isInterrupted()) {
      List<SpanQueue.Event> batch = queue.take(batchSize, delay);
      if (batch.isEmpty()) {
        return;
      }
      if (queue.hasDropped()) {
        warnings.queueFull(capacity);
      }
      int lost = send(batch);
      if (lost > 0) {
        health.add(Health.Count.ERRORS_EXPORTER, 1);
        health.add(Health.Count.SPANS_DROPPED_EXPORT, lost);
      }
    }
  }

  /** Returns how many of the spans did not arrive. */
  private int send(List<SpanQueue.Event> batch) {
    try {
      CompletableResultCode result = exporter.export(batch.stream().map(spans::of).toList());
      int rejected = Math.min(PartlyRejected.itemsIn(result), batch.size());
      return result.isSuccess() || rejected > 0 ? rejected : batch.size();
    } catch (RuntimeException | VirtualMachineError e) {
      warnings.failed("the collector", e.toString());
      return batch.size();
    }
  }
}
