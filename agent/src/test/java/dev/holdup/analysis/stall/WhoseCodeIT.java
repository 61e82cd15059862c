package dev.holdup.analysis.stall;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Stall;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import programs.library.Store;
import programs.stalls.Culprits;

/** Roots, holders and findings name the application's own code, and agree with each other. */
@Execution(CONCURRENT)
@Tag("full")
class WhoseCodeIT {
  private static final String OWN = Culprits.class.getName();
  private static final String LIBRARY = Store.class.getName();
  private static final String BLAME = "holdup_wait_blamed_seconds_total";

  private static Child play(String scene, String options) throws Exception {
    Child child =
        Programs.launch(Culprits.class, scene).options("app=programs.stalls," + options).start();
    child.runTo("stalled");
    return child;
  }

  private static Stall stall(Child child) throws IOException {
    return assertThat(Programs.report(child).stalls()).first().actual();
  }

  @Test
  void aLibrarysLockKeepsItsLineAndNamesTheCallerThatAbandonedIt() throws Exception {
    try (Child child = play("abandonedCursor", "leak=2s")) {
      eventually(
          () -> {
            Finding finding =
                assertThat(Programs.report(child).findings()).singleElement().actual();
            assertThat(finding.siteMethod()).isEqualTo(LIBRARY + ".open");
            assertThat(finding.message()).contains("called it from " + OWN + ".scan(");
            assertThat(finding.stack()).anyMatch(frame -> frame.startsWith(OWN + ".findFirst("));
            assertThat(stall(child).message())
                .contains("acquired in " + OWN + ".scan(", "moved on");
          });
      assertThat(Cli.run("top", child.pid()).succeeded()).contains("called from Culprits.scan");
    }
  }

  @Test
  void aLibrarysMonitorIsBlamedOnItsCaller() throws Exception {
    try (Child child = play("slowCallerOfALibrary", "")) {
      eventually(
          () -> {
            assertThat(stall(child).message()).contains("is sleeping in " + OWN + ".export(");
            assertThat(child.metrics().of(BLAME, LIBRARY, "holder=" + OWN + ".export"))
                .isGreaterThan(1);
          });
    }
  }

  @Test
  void aLeakOnAPooledThreadIsNotBlamedOnItsNextTask() throws Exception {
    try (Child child = play("leakOnPooledThreads", "leak=6s")) {
      eventually(
          () -> assertThat(stall(child).message()).contains("acquired in " + OWN + ".leak("));
      eventually(
          () ->
              assertThat(Programs.report(child).findings())
                  .map(Finding::site)
                  .containsExactly(stall(child).root().site()));
    }
  }

  @Test
  void aTakerThatWaitsForItsTaskIsFollowedToIt() throws Exception {
    try (Child child = play("permitThatATaskReturns", "")) {
      eventually(() -> assertThat(stall(child).root().site()).startsWith(OWN + ".workAndRelease("));
    }
  }

  @Test
  void rejectionsAreBlamedOnTheHolders() throws Exception {
    try (Child child = play("refusals", "")) {
      eventually(
          () ->
              assertThat(child.metrics().of(BLAME, OWN + ".SLOTS", "holder=" + OWN + ".guarded"))
                  .isGreaterThan(1));
      assertThat(child.metrics().sum("holdup_wait_duration_seconds_sum")).isZero();
    }
  }

  @Test
  void theRootOfAMovingQueueNeverFallsBackToTheAcquire() throws Exception {
    try (Child child = play("movingQueue", "")) {
      eventually(() -> assertThat(stall(child).root().site()).contains(".callUpstream("));
      for (int look = 0; look < 40; look++) {
        assertThat(stall(child).root().stack()).anyMatch(frame -> frame.contains(".callUpstream("));
      }
    }
  }

  @Test
  void executorsThatOneMethodMakesGoByTheirThreadsNames() throws Exception {
    String oldName = "lock." + OWN + ".pool().alias=both";
    try (Child child = play("twoExecutors", "export=all," + oldName)) {
      eventually(
          () -> {
            assertThat(child.metrics().of("holdup_permits_limit", "mail")).isEqualTo(2);
            assertThat(child.metrics().of("holdup_permits_limit", "reports")).isEqualTo(30);
          });
      assertThat(child.stderr().lines())
          .as("an option under an unused name is no error")
          .hasSize(1);
    }
  }
}
