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
import org.junit.jupiter.params.provider.ValueSource;
import programs.queues.KotlinDispatchers;

/** Kotlin's dispatchers beside their scheduler's own figures. */
@Execution(CONCURRENT)
class KotlinDispatchersIT {
  private static final String CPU = "Dispatchers.Default";
  private static final String IO = "Dispatchers.IO";

  private static Launch launch(String version) {
    return Children.launch(KotlinDispatchers.class, "kotlinx-coroutines-core-jvm", version)
        .flags(
            "-Dkotlinx.coroutines.scheduler.core.pool.size=2",
            "-Dkotlinx.coroutines.io.parallelism=3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.4.0", "1.6.4", "newest"})
  void eachHasItsOwnThreadsQueueAndBlame(String version) throws Exception {
    try (Child jvm = launch(version).start()) {
      jvm.runTo("idle");
      assertThat(jvm.metrics().text()).doesNotContain("kind=\"executor\"");

      jvm.runTo("computing");
      if (version.equals("newest")) {
        // Once is enough for a case that keeps two cores busy.
        eventually(
            () -> assertThat(jvm.metrics().of("holdup_wait_oldest_seconds", CPU)).isGreaterThan(5));
      }
      jvm.runTo("computed");
      eventually(() -> assertThat(jvm.metrics().sum("holdup_waiters", "kind=executor")).isZero());
      assertThat(listed(jvm, "incidents")).isEmpty();

      assertThat(jvm.runTo("full"))
          .contains("CPUs acquired = 2", "blocking = 3,", "global CPU queue size = 3,")
          .containsPattern("queues = \\[.*1c.*1c");
      eventually(() -> bothAreFull(jvm));
      eventually(
          () ->
              assertThat(listed(jvm, "incidents"))
                  .singleElement()
                  .asString()
                  .contains(CPU, "handleMessage"));

      jvm.runTo("drained");
      eventually(
          () -> {
            Scrape drained = jvm.metrics();
            assertThat(drained.sum("holdup_waiters", "kind=executor")).isZero();
            assertThat(drained.sum("holdup_permits_used", "kind=executor")).isZero();
            assertThat(drained.of("holdup_wait_duration_seconds_count", IO)).isEqualTo(4);
            assertThat(listed(jvm, "stalls")).isEmpty();
          });

      assertThat(jvm.findings()).isEmpty();
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  void anAttachFindsThemStuck() throws Exception {
    try (Child jvm = launch("newest").withoutAgent().start()) {
      jvm.runTo("idle");
      jvm.runTo("computing");
      jvm.runTo("computed");
      jvm.runTo("full");
      Cli.attach(jvm, "leak=60s");
      eventually(() -> bothAreFull(jvm));
    }
  }

  private static void bothAreFull(Child jvm) throws Exception {
    isFull(jvm, CPU, 2, 3 + 2, "handleMessage");
    isFull(jvm, IO, 3, 4, "readFile");
  }

  private static void isFull(Child jvm, String name, int threads, int queued, String method)
      throws Exception {
    Scrape full = jvm.metrics();
    assertThat(full.of("holdup_permits_limit", name, "kind=executor")).isEqualTo(threads);
    assertThat(full.of("holdup_permits_used", name)).isEqualTo(threads);
    assertThat(full.of("holdup_waiters", name)).isEqualTo(queued);
    String holder = KotlinDispatchers.class.getName() + '.' + method;
    assertThat(full.of("holdup_wait_blamed_seconds_total", name, "holder=" + holder))
        .isGreaterThan(1);
    assertThat(listed(jvm, "stalls"))
        .anySatisfy(
            stall -> assertThat(stall).contains(name, "its " + threads + " threads", holder));
  }
}
