package dev.holdup.queues;

import static dev.holdup.queues.Children.listed;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.queues.OrderedBlocking;
import programs.queues.WorkerVerticle;

/** Vert.x's ordered queues and its worker pool, beside the program's own counts. */
@Execution(CONCURRENT)
class OrderedBlockingIT {
  private static final String QUEUE = "vertx:ordered";
  private static final String EXPORT = OrderedBlocking.class.getName() + ".export";

  private static Launch launch(String version, String submitter) {
    return Children.launch(OrderedBlocking.class, "vertx-core", version)
        .flags("-Dvertx.disableDnsResolver=true")
        .arguments(submitter);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({"3.9.16, job", "4.0.0, job", "4.3.8, messages", "newest, messages"})
  void tasksQueueBehindASlowOneOnlyIfTheyAreOrdered(String version, String submitter)
      throws Exception {
    try (Child jvm = launch(version, submitter).start()) {
      assertThat(jvm.runTo("unordered")).isEqualTo("0");
      assertThat(jvm.metrics().text()).doesNotContain(QUEUE);

      int waiting = Integer.parseInt(jvm.runTo("ordered"));
      eventually(() -> isStuck(jvm, waiting));
      if (submitter.equals("messages")) {
        eventually(
            () ->
                assertThat(listed(jvm, "incidents"))
                    .singleElement()
                    .asString()
                    .contains(QUEUE, EXPORT));
      } else {
        eventually(
            () ->
                assertThat(jvm.metrics().of("holdup_wait_oldest_seconds", QUEUE)).isGreaterThan(2));
        assertThat(listed(jvm, "incidents")).isEmpty();
      }

      jvm.runTo("drained");
      eventually(
          () -> {
            Scrape drained = jvm.metrics();
            assertThat(drained.of("holdup_waiters", QUEUE)).isZero();
            assertThat(drained.of("holdup_acquisitions_total", QUEUE)).isEqualTo(1 + waiting);
            assertThat(drained.of("holdup_wait_duration_seconds_count", QUEUE)).isEqualTo(waiting);
          });

      jvm.runTo("pool full");
      eventually(
          () ->
              assertThat(jvm.metrics().of("holdup_waiters", "vertx:vert.x-worker-thread"))
                  .isEqualTo(2));
      assertThat(jvm.findings()).isEmpty();
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.9.16", "newest"})
  void aWorkerVerticlesEventsAreCallers(String version) throws Exception {
    try (Child jvm =
        Children.launch(WorkerVerticle.class, "vertx-core", version)
            .flags("-Dvertx.disableDnsResolver=true")
            .start()) {
      jvm.runTo("stuck");
      eventually(
          () ->
              assertThat(listed(jvm, "incidents"))
                  .singleElement()
                  .asString()
                  .contains("5 tasks wait", QUEUE, "WorkerVerticle.print"));
    }
  }

  @Test
  void anAttachFindsItStuck() throws Exception {
    try (Child jvm = launch("newest", "messages").withoutAgent().start()) {
      jvm.runTo("unordered");
      int waiting = Integer.parseInt(jvm.runTo("ordered"));
      Cli.attach(jvm, "leak=60s");
      eventually(() -> isStuck(jvm, waiting));
    }
  }

  private static void isStuck(Child jvm, int waiting) throws Exception {
    Scrape stuck = jvm.metrics();
    assertThat(stuck.of("holdup_permits_used", QUEUE, "kind=executor")).isEqualTo(1);
    assertThat(stuck.of("holdup_waiters", QUEUE)).isEqualTo(waiting).isEqualTo(5);
    assertThat(stuck.of("holdup_wait_blamed_seconds_total", QUEUE, "holder=" + EXPORT))
        .isGreaterThan(1);
    assertThat(stuck.text()).doesNotContain("OrderedBlocking.archive");
    assertThat(listed(jvm, "stalls"))
        .singleElement()
        .asString()
        .contains(QUEUE, EXPORT)
        .doesNotContain("archive");
  }
}
