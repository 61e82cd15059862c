package dev.holdup.analysis.stall;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.stalls.ForkJoinWork;

/** A fork/join pool is an executor, waits lead to its workers, and computing is no stall. */
@Execution(CONCURRENT)
@Tag("full")
class ForkJoinIT {
  private static final String OWN = ForkJoinWork.class.getName();
  private static final String UPLOADS = OWN + ".UPLOADS";

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void stuckPoolsHaveTheirFiguresRootsAndDeadlocks(int java) throws Exception {
    try (Child child = launch("stuck").javaHome(Jdks.home(java)).options("leak=2s").start()) {
      String figures = child.runTo("hung");

      eventually(
          () -> {
            Scrape metrics = child.metrics();
            assertThat(
                    Stream.of("holdup_permits_limit", "holdup_permits_used", "holdup_waiters")
                        .map(metric -> Long.toString((long) metrics.of(metric, UPLOADS))))
                .containsExactly(figures.split(" ", -1));
            assertThat(metrics.of("holdup_acquisitions_total", UPLOADS)).isEqualTo(6);
            assertThat(
                    metrics.of(
                        "holdup_wait_blamed_seconds_total", UPLOADS, "holder=" + OWN + ".upload"))
                .isPositive();
            assertThat(Programs.report(child).stalls())
                .map(Stall::message)
                .anyMatch(one -> has(one, "4 tasks wait for a thread of " + UPLOADS, ".upload("))
                .anyMatch(one -> has(one, OWN + ".SUMMARY", "a future", "sleeping", ".query("));
            findsTheDeadlocks(child);
          });
    }
  }

  @Test
  void anAttachFindsWhatIsAlreadyStuck() throws Exception {
    try (Child child = launch("stuck").withoutAgent().start()) {
      child.runTo("hung");

      Cli.attach(child, "leak=2s");

      eventually(
          () -> {
            assertThat(Programs.report(child).stalls())
                .map(Stall::message)
                .anyMatch(one -> has(one, "4 tasks wait for a thread of", ".upload("));
            findsTheDeadlocks(child);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void computationsSpareThreadsAndDelayedTasksAreNoStall(int java) throws Exception {
    try (Child child = launch("healthy").javaHome(Jdks.home(java)).options("stall=1s").start()) {
      child.runTo("computing");
      eventually(child::metrics);

      for (int look = 0; look < 8; look++) {
        Thread.sleep(400);
        Snapshot report = Programs.report(child);
        assertThat(report.stalls()).isEmpty();
        assertThat(report.findings()).isEmpty();
        assertThat(report.incidents()).isEmpty();
      }
    }
  }

  private static void findsTheDeadlocks(Child child) throws IOException {
    List<String> found =
        child.active("deadlock").stream()
            .map(one -> one.get("confidence").getAsString() + " " + one)
            .toList();
    assertThat(found)
        .anyMatch(one -> has(one, "confirmed {", "renderPage", "queued behind it"))
        .anyMatch(one -> has(one, "confirmed {", ".replay(", ".update(", "parallel stream"))
        .anyMatch(one -> has(one, "confirmed {", ".reindex(", "Indexing.compute("))
        .anyMatch(one -> has(one, "suspected {", ".flush(", "as far as their stacks show"))
        .hasSize(4);
  }

  private static boolean has(String text, String... parts) {
    return Stream.of(parts).allMatch(text::contains);
  }

  private static Launch launch(String part) {
    return Launch.brief(ForkJoinWork.class, part)
        .flags("-Djava.util.concurrent.ForkJoinPool.common.parallelism=3");
  }
}
