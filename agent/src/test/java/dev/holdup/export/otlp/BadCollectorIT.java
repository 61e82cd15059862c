package dev.holdup.export.otlp;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.export.otlp.Collector.Mood;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import programs.tracing.Refusals;

@Tag("full")
@Execution(CONCURRENT)
class BadCollectorIT {
  private static final String DROPPED = "holdup_agent_spans_dropped_total";

  @ParameterizedTest
  @EnumSource(names = {"DOWN", "HANGING", "TOO_MANY_REQUESTS", "UNAVAILABLE", "UNAUTHORIZED"})
  void dropsAreCountedWarningsAreFewAndExportResumes(Mood fault) throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(fault);
      try (Child child =
          Shops.eager(Launch.brief(Refusals.class), collector)
              .environment("OTEL_EXPORTER_OTLP_TIMEOUT", "500")
              .environment("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=s3cret")
              .start()) {
        child.runTo("refusing");
        eventually(
            () -> {
              assertThat(child.metrics().sum(DROPPED, "reason=export")).isPositive();
              assertThat(child.metrics().sum("holdup_agent_errors_total", "part=exporter"))
                  .isGreaterThanOrEqualTo(3);
            });
        collector.become(Mood.WELL);
        eventually(
            () -> {
              assertThat(collector.spans("holdup.wait", "Refusals.bulkhead")).isNotEmpty();
              assertThat(collector.metrics).isNotEmpty();
              assertThat(child.stderr()).contains("/v1/traces again");
            });
        assertThat(child.stderr().lines().filter(line -> line.contains("cannot send")))
            .hasSizeBetween(1, 2);
        assertThat(child.stderr() + child.get("/api/report")).doesNotContain("s3cret");
        assertThat(child.finish()).isZero();
      }
    }
  }

  @Test
  void aSlowCollectorGetsWhatFitsInTheQueue() throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(Mood.SLOW);
      try (Child child =
          Shops.eager(Launch.brief(Refusals.class), collector)
              .environment("OTEL_BSP_MAX_QUEUE_SIZE", "1")
              .start()) {
        child.runTo("refusing");
        eventually(
            () -> {
              assertThat(collector.spans()).isNotEmpty();
              assertThat(child.metrics().sum(DROPPED, "reason=queue")).isPositive();
            });
        assertThat(child.metrics().sum(DROPPED, "reason=export")).isZero();
      }
    }
  }

  @Test
  void aHangingCollectorDoesNotHoldUpTheExit() throws Exception {
    try (Collector collector = new Collector()) {
      collector.become(Mood.HANGING);
      try (Child child =
          Shops.eager(Launch.brief(Refusals.class), collector)
              .environment("OTEL_EXPORTER_OTLP_TIMEOUT", "10m")
              .start()) {
        child.runTo("refusing");
        eventually(() -> assertThat(collector.paths()).hasSize(2));
        // The export would wait for ten minutes, far longer than this waits for the exit.
        assertThat(child.finish()).isZero();
      }
    }
  }
}
