package dev.holdup.export.otlp;

import static dev.holdup.export.otlp.Collector.attributes;
import static dev.holdup.export.otlp.Collector.hex;
import static dev.holdup.export.otlp.Shops.LOCKS;
import static dev.holdup.export.otlp.Shops.shop;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.tracing.Shop;

/** Spans land in the application's traces, whatever traces it, and leave those as they were. */
@Tag("full")
@Isolated
class ParentsIT {
  private static final String OTEL_AGENT =
      "-javaagent:" + Path.of(System.getProperty("test.libs", ""), "opentelemetry-javaagent.jar");

  @AutoClose private final Collector collector;

  ParentsIT() throws IOException {
    collector = new Collector();
  }

  @ParameterizedTest
  @ValueSource(strings = {"micrometer", "brave"})
  void underATracerOnTheClassPath(String source) throws Exception {
    checkWithOwnTracer(shop(source, "platform", collector));
  }

  @Test
  void underAnSdkInALoaderOfItsOwn() throws Exception {
    Launch launch = Shops.eager(Launch.brief(Shop.class, "sdk", "platform"), collector);
    Arrays.stream(Shops.classPath()).forEach(jar -> launch.arguments(jar.toString()));
    checkWithOwnTracer(launch);
  }

  @Test
  void onVirtualThreads() throws Exception {
    checkWithOwnTracer(shop("sdk", "virtual", collector).javaHome(Jdks.home(25)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"first", "second", "attached"})
  void besideTheOpenTelemetryAgent(String holdup) throws Exception {
    try (Collector own = new Collector()) {
      Launch launch =
          shop("agent", "platform", collector)
              .environment("OTEL_EXPORTER_OTLP_ENDPOINT", own.url())
              .environment("OTEL_METRICS_EXPORTER", "none")
              .environment("OTEL_LOGS_EXPORTER", "none");
      switch (holdup) {
        case "first" -> launch.flagsAfterAgent(OTEL_AGENT);
        case "second" -> launch.flags(OTEL_AGENT);
        default -> launch.flags(OTEL_AGENT).withoutAgent();
      }
      try (Child child = launch.start()) {
        child.runTo("started");
        if (holdup.equals("attached")) {
          attach(child);
        }
        checkSpans(child);
        child.metrics();
        assertThat(child.finish()).isZero();
      }
      assertThat(own.spans()).map(Span::getName).containsExactlyInAnyOrderElementsOf(ownSpans());
    }
  }

  @Test
  void anUnsampledParentGetsFindingsAlone() throws Exception {
    try (Child child = shop("unsampled", "platform", collector).start()) {
      child.runTo("started");
      for (String lock : LOCKS) {
        child.runTo(lock);
      }
      child.runTo("finding");
      eventually(() -> assertThat(collector.spans("holdup.finding", "Shop.permits")).hasSize(1));
    }
    assertThat(collector.spans())
        .filteredOn(span -> attributes(span).get("holdup.lock").contains("Shop"))
        .hasSize(1);
  }

  private void attach(Child target) throws Exception {
    // The semaphore is older than the agent, whose estimate would absorb the extra release.
    String limit = "lock." + Shop.class.getName() + ".permits.limit=1";
    String options = limit + ",port=" + target.port() + ",otlp=" + collector.url();
    try (Child command =
        Launch.command("-jar", Launch.AGENT.toString(), "attach", "" + target.pid(), options)
            .withoutAgent()
            .start()) {
      assertThat(command.finish()).as(command.stderr()).isZero();
    }
  }

  private void checkWithOwnTracer(Launch launch) throws Exception {
    try (Child child = launch.start()) {
      child.runTo("started");
      assertThat(checkSpans(child)).isEqualTo(ownSpans().toString());
      assertThat(child.finish()).isZero();
    }
  }

  private static List<String> ownSpans() {
    List<String> names = new ArrayList<>(List.of("bug", "start"));
    LOCKS.forEach(lock -> names.addAll(List.of("job", "request")));
    Collections.sort(names);
    return names;
  }

  /** Runs the program to its last point, and returns the spans that its own tracer saw. */
  private String checkSpans(Child child) throws Exception {
    for (String lock : LOCKS) {
      long before = now();
      String[] ids = child.runTo(lock).split(" ", -1);
      long after = now();
      Span wait = only("holdup.wait", lock);
      Span hold = only("holdup.hold", lock);

      assertThat(parent(wait)).as("the parent of the wait for %s", lock).isEqualTo(ids[0]);
      assertThat(parent(hold)).as("the parent of the hold of %s", lock).isEqualTo(ids[1]);
      assertThat(wait.getLinksList())
          .as("the link from the wait for %s", lock)
          .map(link -> hex(link.getTraceId()) + "-" + hex(link.getSpanId()))
          .containsExactly(ids[1]);
      assertThat(attributes(wait))
          .containsEntry("thread.name", "request")
          .containsEntry("holdup.outcome", "acquired")
          .containsEntry("holdup.holder.thread", "job");
      assertThat(attributes(wait).get("holdup.holder.stacktrace")).contains("Shop.callUpstream");
      assertThat(attributes(hold))
          .containsEntry("thread.name", "job")
          .containsEntry("holdup.waiters", "1");
      for (Span span : List.of(wait, hold)) {
        assertThat(attributes(span).get("code.function.name")).startsWith(Shop.class.getName());
        assertThat(attributes(span).get("code.stacktrace")).contains("(Shop.java:");
        assertThat(span.getStartTimeUnixNano()).isGreaterThan(before - 50_000_000);
        assertThat(span.getEndTimeUnixNano()).isLessThan(after + 50_000_000);
        assertThat(span.getEndTimeUnixNano() - span.getStartTimeUnixNano())
            .isGreaterThan(TimeUnit.MILLISECONDS.toNanos(Shop.HOLD_MILLIS) * 3 / 4);
      }
    }
    String bug = child.runTo("finding");
    assertThat(parent(only("holdup.finding", "permits"))).isEqualTo(bug);
    return child.runTo("ended");
  }

  private Span only(String name, String lock) throws Exception {
    eventually(
        () -> assertThat(collector.spans(name, "Shop." + lock)).as(name + " " + lock).hasSize(1));
    return collector.spans(name, "Shop." + lock).get(0);
  }

  private static String parent(Span span) {
    return hex(span.getTraceId()) + "-" + hex(span.getParentSpanId());
  }

  private static long now() {
    return ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
  }
}
