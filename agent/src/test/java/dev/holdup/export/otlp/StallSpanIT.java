package dev.holdup.export.otlp;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import io.opentelemetry.proto.trace.v1.Span;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import programs.export.Stalling;

class StallSpanIT {
  @Test
  void anIncidentThatIsOpenAtExitIsASpanAndALine() throws Exception {
    Instant launched = Instant.now();
    try (Collector collector = new Collector();
        Child child =
            Launch.brief(Stalling.class)
                .environment("OTEL_METRIC_EXPORT_INTERVAL", "300")
                .options("leak=60s,stall=1s,otlp=" + collector.url())
                .start()) {
      child.runTo("stalled");
      eventually(() -> assertThat(child.stderr()).contains("incident 1 began"));
      // The exit does not wait long for an exporter that is still loading.
      eventually(() -> assertThat(collector.metrics).isNotEmpty());
      assertThat(Cli.attach(child, "")).contains("incident 1, open for");
      Instant stillOpen = Instant.now();
      assertThat(child.finish()).isZero();

      assertThat(child.stderr()).contains("incident 1 was still open when the agent stopped");
      assertThat(collector.spans("holdup.stall", "Stalling.SLOTS")).hasSize(1);
      Span span = collector.spans("holdup.stall", "Stalling.SLOTS").get(0);
      assertThat(Instant.EPOCH.plusNanos(span.getStartTimeUnixNano()))
          .isBetween(launched, stillOpen);
      assertThat(span.getEndTimeUnixNano()).isGreaterThan(span.getStartTimeUnixNano());
      assertThat(Collector.attributes(span))
          .containsEntry("holdup.incident.open", "true")
          .containsEntry("holdup.incident.peak_waiters", "6")
          .containsEntry("code.function.name", "programs.export.Stalling.askUpstream");
    }
  }
}
