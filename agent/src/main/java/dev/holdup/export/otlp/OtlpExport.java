package dev.holdup.export.otlp;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import dev.holdup.base.thread.AgentThreads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pushes spans and metrics to a collector.
 *
 * <p>The SDK reads the settings, builds the spans and encodes the requests. Its batch processor,
 * periodic reader and HTTP senders are not used: they run on threads that the hooks would take for
 * the application's, outlive a detach, and take ten seconds or more to give up on a collector that
 * hangs. Here each signal has one agent thread, so neither delays the other, and callers only ever
 * add to a bounded queue. The SDK is loaded on those threads too.
 */
public final class OtlpExport implements Listener, AutoCloseable {
  private static final long FLUSH_MILLIS = 1700;
  private static final long ABORT_MILLIS = 100;

  private static final long POLL_MILLIS = 20;

  /**
   * The wait before TLS is set up. It equals the SDK's default span delay, so it seldom delays a
   * span.
   */
  private static final Duration BEFORE_TLS = Duration.ofSeconds(5);

  private final String option;
  private final BooleanSupplier tooEarly;
  private final Map<String, String> defaults;
  private final Supplier<Snapshot> snapshots;
  private final Log log;
  private final Health health;
  private final SpanQueue queue;
  private final Stretches stretches;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread = AgentThreads.create("otlp", this::run);

  private OtlpExport(
      String option,
      BooleanSupplier tooEarly,
      Map<String, String> defaults,
      Supplier<Snapshot> snapshots,
      Log log,
      Health health) {
    this.option = option;
    this.tooEarly = tooEarly;
    this.defaults = defaults;
    this.snapshots = snapshots;
    this.log = log;
    this.health = health;
    this.queue = new SpanQueue(health);
    this.stretches = new Stretches(queue::offer, health, System::nanoTime);
  }

  /**
   * Returns at once. Settings that cannot work get one line in the log.
   *
   * @param option a collector's base URL, or {@code env}
   * @param tooEarly whether the network must still be left alone; events queue up meanwhile
   * @param defaults for the {@code otel.*} settings that the JVM's environment does not have
   */
  public static OtlpExport start(
      String option,
      BooleanSupplier tooEarly,
      Map<String, String> defaults,
      Supplier<Snapshot> snapshots,
      Log log,
      Health health) {
    OtlpExport export = new OtlpExport(option, tooEarly, defaults, snapshots, log, health);
    export.thread.start();
    return export;
  }

  @Override
  public void happened(Episode episode) {
    queue.offer(new SpanQueue.Happened(episode));
  }

  @Override
  public void found(Finding finding, @Nullable TraceContext parent) {
    queue.offer(new SpanQueue.Found(finding, parent));
  }

  @Override
  public void changed(Incident incident, Incident.Change change) {
    stretches.changed(incident, change);
  }

  /** Sends what is left, and the metrics once more. Returns within two seconds. */
  @Override
  public void close() {
    finish(FLUSH_MILLIS);
  }

  void finish(long flushMillis) {
    closing.countDown();
    queue.close();
    try {
      thread.join(flushMillis);
      thread.interrupt();
      thread.join(ABORT_MILLIS);
    } catch (InterruptedException e) {
      thread.interrupt();
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Waits so that {@code main} can configure the JVM first. Making an exporter for an https URL
   * fixes the security providers, the trust store and the TLS settings, so that waits until a push
   * can be due.
   */
  private void giveWayToMain(OtlpSettings settings) throws InterruptedException {
    Duration wait =
        settings.secure()
            ? Collections.min(List.of(BEFORE_TLS, settings.spanDelay(), settings.metricInterval()))
            : Duration.ZERO;
    boolean over = closing.await(wait.toNanos(), TimeUnit.NANOSECONDS);
    while (!over && tooEarly.getAsBoolean()) {
      over = closing.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void run() {
    OtlpWarnings warnings = new OtlpWarnings(log, System::nanoTime);
    Thread metrics = null;
    try {
      OtlpSettings settings =
          OtlpSettings.read(
              option, defaults, config -> new Sender(config, closing, warnings), warnings);
      giveWayToMain(settings);
      SpanPush spans =
          settings.sends(OtlpSignal.TRACES) ? new SpanPush(settings, health, warnings) : null;
      if (settings.sends(OtlpSignal.METRICS)) {
        MetricPush push = new MetricPush(settings, snapshots, health, warnings);
        metrics = AgentThreads.create("otlp-metrics", () -> push.runUntil(closing));
        metrics.start();
      }
      if (spans != null) {
        spans.drain(queue);
      }
      queue.abandon();
      if (metrics != null) {
        metrics.join();
      }
    } catch (InterruptedException outOfTime) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | LinkageError e) {
      health.add(Health.Count.ERRORS_EXPORTER, 1);
      warnings.unusable(e);
    } finally {
      queue.abandon();
      if (metrics != null) {
        metrics.interrupt();
      }
    }
  }
}
