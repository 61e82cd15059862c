package dev.holdup.analysis.stall;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Stall;
import dev.holdup.testkit.Child;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import programs.core.Resized;
import programs.stalls.LeftBehind;
import programs.stalls.NoLimits;
import programs.stalls.SlowWork;

/** Correct code that looks like a leak or a stall, and leaks that look like correct code. */
@Tag("full")
@Execution(CONCURRENT)
class FalseAlarmsIT {
  @Test
  void slowWorkIsALongHoldIfOthersAreRefusedAndNeverALeak() throws Exception {
    try (Child child = Programs.launch(SlowWork.class).options("leak=500ms").start()) {
      child.runTo("working");
      eventually(() -> assertThat(active(child)).isEmpty());
      child.runTo("refused");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactlyInAnyOrder(
                      "long_hold suspected SlowWork.guarded 1",
                      "long_hold suspected SlowWork.bare 1",
                      "long_hold suspected SlowWork.nested 3",
                      "long_hold suspected SlowWork.collected 3",
                      "long_hold suspected SlowWork.enter 1",
                      "long_hold suspected SlowWork.submit 1",
                      "long_hold suspected SlowWork.withResource 1",
                      "long_hold suspected SlowWork.classic 1",
                      "long_hold suspected SlowWork.open 1",
                      "long_hold suspected SlowWork.listen 1",
                      "long_hold suspected SlowWork.listenUnwrapped 1",
                      "long_hold suspected SlowWork.several 3"));
      assertThat(Programs.report(child).findings())
          .allMatch(Finding::active)
          .filteredOn(one -> one.siteMethod().endsWith("submit"))
          .singleElement()
          .matches(one -> one.evidence().holderStack().toString().contains("lambda$submit"));
      assertThat(child.metrics().sum("holdup_permits_overdue")).isZero();
    }
  }

  @Test
  void aThreadThatGoesOnRunningHidesNoLeak() throws Exception {
    try (Child child = Programs.launch(LeftBehind.class).options("leak=500ms").start()) {
      child.runTo("leaked");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactlyInAnyOrder(
                      "permit_leak suspected LeftBehind.idleAfterALeak 1",
                      "permit_leak suspected LeftBehind.busyAfterLeaks 2",
                      "permit_leak suspected LeftBehind.releaseAnother 1",
                      "permit_leak suspected LeftBehind.closeThePool 1",
                      "permit_leak suspected LeftBehind.forget 1",
                      "permit_leak suspected LeftBehind.serve 2"));
    }
  }

  @Test
  void rateLimitersGatesAndClosedLocksAreNoFaultsAndNoStalls() throws Exception {
    String type = NoLimits.class.getName();
    String swept = "permit_leak suspected NoLimits.sweepAllButOne 1";
    try (Child child = Programs.launch(NoLimits.class).options("leak=1s").start()) {
      child.runTo("running");
      eventually(
          () -> {
            assertThat(active(child))
                .containsExactlyInAnyOrder(swept, "lock_leak suspected NoLimits.stop 1");
            assertThat(Programs.report(child).stalls())
                .map(Stall::message)
                .filteredOn(message -> !message.contains(".OPEN"))
                .singleElement()
                .matches(message -> message.contains(".THROTTLE") && message.contains("handed on"));
            assertThat(child.metrics().lines("holdup_permits_limit", "kind=semaphore")).hasSize(3);
          });
      assertThat(child.metrics().of("holdup_permits_limit", type + ".SWEPT")).isEqualTo(5);
      assertThat(child.metrics().sum("holdup_unmatched_releases_total")).isZero();
      assertThat(Programs.report(child).findings()).noneMatch(Finding::everConfirmed);
      child.runTo("waited");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactlyInAnyOrder(swept, "lock_leak confirmed NoLimits.stop 1"));
    }
  }

  @Test
  void aResizingMethodMovesTheLimitAndCostsOtherCallsNoStack() throws Exception {
    String type = Resized.class.getName();
    String options = "leak=500ms,lock.%1$s.SLOTS.resize=%1$s.resize".formatted(type);
    try (Child child = Programs.launch(Resized.class).options(options).start()) {
      assertThat(Long.parseLong(child.runTo("resized"))).as("bytes for a call").isLessThan(400);
      assertThat(child.metrics().of("holdup_permits_limit", type + ".SLOTS")).isEqualTo(6);
      assertThat(child.metrics().of("holdup_permits_used", type + ".SLOTS")).isZero();
      assertThat(child.findings()).isEmpty();
    }
  }

  private static List<String> active(Child child) throws IOException {
    return Programs.report(child).findings().stream()
        .filter(Finding::active)
        .map(
            one ->
                "%s %s %s %d"
                    .formatted(
                        one.type().label(),
                        one.confidence().label(),
                        one.siteMethod().replace("programs.stalls.", ""),
                        one.count()))
        .toList();
  }
}
