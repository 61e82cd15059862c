package dev.holdup.record.pools;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Scrape;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.pools.Churn;
import programs.pools.Endings;
import programs.pools.Overriding;
import programs.pools.Proxied;
import programs.pools.subjects.HomeMade;

/** Pools and executors that are subclassed, proxied, short-lived, or whose waits are called off. */
@Tag("full")
@Execution(CONCURRENT)
class OddPoolsIT {
  @Test
  void theAgentsThreadsCallNothingThatTheApplicationOverrides() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Overriding.class).options("leak=500ms").start()) {
      jvm.runTo("stuck");
      eventually(
          () -> {
            Scrape stuck = jvm.metrics();
            for (String maker : List.of("transfer", "wrapped", "decorated", "ranked")) {
              assertThat(
                      stuck.of("holdup_waiters", Overriding.class.getName() + "." + maker + "()"))
                  .as(maker)
                  .isEqualTo(3);
            }
            assertThat(stuck.of("holdup_waiters", "jetty:qtp")).isEqualTo(3);
            // The route's own limit of two, and the one loan of the pool whose limit is not known.
            assertThat(stuck.sum("holdup_permits_limit", "kind=pool")).isEqualTo(3);
            assertThat(jvm.active("long_hold"))
                .anySatisfy(
                    one -> {
                      assertThat(LibrariesIT.text(one, "kind")).isEqualTo("monitor");
                      assertThat(one.get("holderStack").toString())
                          .contains("CountDownLatch.await");
                    });
            assertThat(jvm.report().getAsJsonArray("stalls")).isNotEmpty();
          });
      assertThat(jvm.runTo("calls")).isEqualTo("[]");
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  void aProxyCostsOnlyItself() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Proxied.class).withoutAgent().start()) {
      jvm.runTo("started");
      Cli.attach(
          jvm,
          "pool.buffers.acquire=%1$s.take,pool.buffers.release=%1$s.put,lock.buffers.limit=4"
              .formatted(HomeMade.class.getName()));
      jvm.runTo("called");
      eventually(
          () -> {
            Scrape scrape = jvm.metrics();
            assertThat(scrape.of("holdup_waiters", "mail")).isEqualTo(3);
            assertThat(scrape.lines("holdup_permits_limit", "kind=pool")).hasSize(2);
            assertThat(scrape.sum("holdup_permits_limit", "kind=pool")).isEqualTo(8);
            assertThat(scrape.sum("holdup_permits_used", "kind=pool")).isEqualTo(3);
          });
      assertThat(jvm.stderr()).doesNotContain("not watched");
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  void whatIsMadeDuringAChurnIsWatchedOnceThereIsRoom() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Churn.class, "400").flags("-Xmx64m").start()) {
      jvm.runTo("calm");
      eventually(
          () -> {
            Scrape calm = jvm.metrics();
            assertThat(calm.of("holdup_waiters", "programs.pools.Churn.amongUnused()"))
                .isEqualTo(3);
            assertThat(calm.of("holdup_waiters", "among-live")).isEqualTo(3);
            assertThat(calm.sum("holdup_permits_used", "kind=pool")).isLessThanOrEqualTo(1);
          });
      jvm.runTo("waiting");
      eventually(() -> assertThat(jvm.metrics().sum("holdup_waiters", "kind=pool")).isEqualTo(1));
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({"OLDEST, fifo", "NEWEST, buildPool"})
  void anAbortIsAnInterruptAndATimeoutOperatorATimeout(Versions version, String build)
      throws Exception {
    try (Child jvm = version.launch(Endings.class, build).start()) {
      jvm.runTo("ended");
      Scrape ended = jvm.metrics();
      for (String maker : List.of("http4", "http5", "reactor")) {
        String pool = Endings.class.getName() + "." + maker + "()";
        int timeouts = maker.equals("reactor") ? 2 : 0;
        assertThat(ended.of("holdup_failures_total", pool, "reason=interrupted"))
            .as(maker)
            .isEqualTo(1);
        assertThat(ended.of("holdup_failures_total", pool, "reason=timeout"))
            .as(maker)
            .isEqualTo(timeouts);
        assertThat(ended.of("holdup_wait_duration_seconds_count", pool))
            .as(maker)
            .isEqualTo(1 + timeouts);
      }
    }
  }
}
