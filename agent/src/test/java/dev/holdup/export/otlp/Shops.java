package dev.holdup.export.otlp;

import dev.holdup.testkit.Launch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import programs.tracing.Shop;

/** Launches the traced program. */
final class Shops {
  static final List<String> LOCKS = List.of("permits", "lock", "table", "monitor", "class");

  private Shops() {}

  /** The program's classes and the libraries of every tracer that it can use. */
  static Path[] classPath() {
    return Stream.of(
            Shop.class,
            brave.Tracing.class,
            io.micrometer.common.KeyValue.class,
            io.micrometer.tracing.Tracer.class,
            io.micrometer.tracing.otel.bridge.OtelTracer.class,
            io.opentelemetry.api.OpenTelemetry.class,
            io.opentelemetry.common.ComponentLoader.class,
            io.opentelemetry.context.Context.class,
            io.opentelemetry.sdk.OpenTelemetrySdk.class,
            io.opentelemetry.sdk.common.Clock.class,
            io.opentelemetry.sdk.logs.SdkLoggerProvider.class,
            io.opentelemetry.sdk.metrics.SdkMeterProvider.class,
            io.opentelemetry.sdk.trace.SdkTracerProvider.class)
        .map(Launch::locationOf)
        .toArray(Path[]::new);
  }

  static Launch shop(String source, String threads, Collector collector) {
    return eager(Launch.brief(Shop.class, source, threads).classPath(classPath()), collector);
  }

  /** Has the agent push to the collector often. */
  static Launch eager(Launch launch, Collector collector) {
    return launch
        .options("otlp=" + collector.url())
        .environment("OTEL_BSP_SCHEDULE_DELAY", "100")
        .environment("OTEL_METRIC_EXPORT_INTERVAL", "300");
  }
}
