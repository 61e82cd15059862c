package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.core.AfterARest;
import programs.core.PastTheBound;
import programs.core.ThreadPerRequest;

/** Where the agent does less to save time, it still counts what it has promised to. */
@Execution(CONCURRENT)
@Tag("full")
class ShortCutsIT {
  @Test
  void semaphoresPastTheBoundAreCountedExactlyAndHideNoFault() throws Exception {
    try (Child child = Launch.of(PastTheBound.class).flags("-Xmx64m").start()) {
      child.runTo("done");

      eventually(
          () -> {
            Scrape scrape = child.metrics();
            assertThat(scrape.sum("holdup_agent_untracked_total", "what=semaphores")).isPositive();
            assertThat(scrape.sum("holdup_acquisitions_total", "kind=semaphore"))
                .isEqualTo(2 * PastTheBound.LAPS * PastTheBound.SEMAPHORES);
            assertThat(scrape.sum("holdup_failures_total", "reason=rejected"))
                .isEqualTo(PastTheBound.FAILURES);
            assertThat(scrape.sum("holdup_failures_total", "reason=timeout"))
                .isEqualTo(PastTheBound.FAILURES);
            assertThat(child.findings())
                .extracting(finding -> finding.get("lock").getAsString())
                .containsExactly(PastTheBound.class.getName() + ".EARLY");
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  void virtualThreadsThatShareSlotsAreCountedExactlyAndToldApart(int java) throws Exception {
    String lock = ThreadPerRequest.class.getName() + ".BULKHEAD";
    Launch launch = Launch.of(ThreadPerRequest.class).javaHome(Jdks.home(java)).options("leak=2s");
    try (Child child = launch.flags("-Djdk.virtualThreadScheduler.parallelism=4").start()) {
      double taken = Double.parseDouble(child.runTo("holding"));
      eventually(
          () -> {
            assertThat(child.metrics().of("holdup_acquisitions_total", lock)).isEqualTo(taken);
            assertThat(child.metrics().of("holdup_permits_used", lock)).isEqualTo(1);
            assertThat(child.get("/api/report")).contains("\"stuck\"");
          });

      double all = Double.parseDouble(child.runTo("leaked"));
      eventually(
          () -> {
            assertThat(child.metrics().of("holdup_acquisitions_total", lock)).isEqualTo(all);
            assertThat(child.metrics().of("holdup_unmatched_releases_total", lock)).isZero();
            assertThat(child.active("permit_leak"))
                .singleElement()
                .satisfies(
                    leak -> {
                      assertThat(leak.get("site").getAsString()).contains(".leak(");
                      assertThat(leak.get("confidence").getAsString()).isEqualTo("confirmed");
                    });
          });
    }
  }

  @ParameterizedTest
  @CsvSource({"true, java.util.Hashtable", "false, programs.core.AfterARest.class"})
  void theFirstWaitAfterARestIsSeen(String inJdk, String lock) throws Exception {
    try (Child child = Launch.brief(AfterARest.class, inJdk).options("export=all").start()) {
      child.runTo("waited");

      eventually(
          () ->
              assertThat(child.metrics().sum("holdup_wait_duration_seconds_count", "lock=" + lock))
                  .isEqualTo(1));
    }
  }
}
