package dev.holdup.analysis.stall;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.base.model.FindingType;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.ConcurrencyThrottleSupport;
import programs.stalls.Cycles;
import programs.stalls.NearCycles;
import programs.stalls.Pinned;
import programs.stalls.PinnedLimits;

/** Deadlocks through pools, futures, executors, joins, initialisers and carriers. */
@Execution(CONCURRENT)
class CyclesIT {
  private static final String OWN = Cycles.class.getName();

  @Test
  void eachKindIsFoundWithItsAdvice() throws Exception {
    try (Child child = Programs.launch(Cycles.class).options("leak=2s").start()) {
      child.runTo("hung");

      eventually(() -> assertThat(deadlocks(child)).hasSize(9));

      List<String> found = deadlocks(child);
      findsThoseThatNeedNoHook(found);
      assertThat(found)
          .anyMatch(one -> has(one, "confirmed hikari:patient", "borrowTwice", "pool of its own"))
          .anyMatch(one -> has(one, "suspected hikari:hasty", "until a timeout"))
          .anyMatch(one -> has(one, "confirmed " + OWN + ".CACHE", "whose task runs on"))
          .anyMatch(one -> has(one, "confirmed " + OWN + ".PAGES"));
      assertThat(child.active("permit_leak")).isEmpty();
    }
  }

  @Test
  @Tag("full")
  void thoseFromBeforeAnAttachAreFound() throws Exception {
    try (Child child = Programs.launch(Cycles.class).withoutAgent().start()) {
      child.runTo("hung");

      Cli.attach(child, "leak=2s");

      eventually(
          () -> {
            List<String> found = deadlocks(child);
            findsThoseThatNeedNoHook(found);
            assertThat(found)
                .anyMatch(one -> has(one, "suspected " + OWN + ".CACHE", "before the attach"));
          });
    }
  }

  private static void findsThoseThatNeedNoHook(List<String> found) {
    assertThat(found)
        .anyMatch(one -> has(one, "confirmed", "renderPage", "queued behind it"))
        .anyMatch(one -> has(one, "confirmed " + OWN + ".REGISTRY", "the end of \"sweeper\""))
        .anyMatch(one -> has(one, "suspected " + OWN + ".INDEX", "until a timeout"))
        .anyMatch(one -> has(one, "confirmed Thread.join", "\"left\"", "\"right\""))
        .anyMatch(one -> has(one, "confirmed", "Currencies, which", "Countries, which"))
        .anyMatch(
            one -> has(one, "confirmed", "Square, which \"squares\"", "Shape, which \"shapes\""));
  }

  @Test
  @Tag("full")
  void waitsThatSomethingElseCanEndAreNone() throws Exception {
    try (Child child = Programs.launch(NearCycles.class).options("leak=1m").start()) {
      child.runTo("waiting");

      eventually(() -> assertThat(Programs.report(child).stalls()).hasSizeGreaterThanOrEqualTo(4));

      assertThat(child.findings()).isEmpty();
    }
  }

  @Test
  @Tag("full")
  void pinnedCarriersAreFound() throws Exception {
    try (Child child =
        Launch.of(Pinned.class)
            .javaHome(Jdks.home(21))
            .flags("-Djdk.virtualThreadScheduler.parallelism=2")
            .start()) {
      child.runTo("pinned");

      eventually(
          () ->
              assertThat(deadlocks(child))
                  .singleElement()
                  .matches(one -> has(one, "confirmed", "Pinned.renew", "waits for a carrier")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pool", "semaphore"})
  @Tag("full")
  void soAreWaitersForALimitThatPinEveryCarrier(String limit) throws Exception {
    try (Child child =
        Programs.launch(PinnedLimits.class, limit)
            .javaHome(Jdks.home(21))
            .flags("-Djdk.virtualThreadScheduler.parallelism=2")
            .options("leak=2s")
            .start()) {
      child.runTo("pinned");
      eventually(
          () ->
              assertThat(deadlocks(child))
                  .singleElement()
                  .matches(one -> has(one, "PinnedLimits.with", "waits for a carrier")));
      assertThat(child.findings()).hasSize(1);
    }
  }

  @Test
  @Tag("full")
  void cyclesThatAnotherThreadCouldEndAreSuspectedAndNothingElse() throws Exception {
    try (Child child =
        Programs.launch(programs.stalls.LooseCycles.class)
            .libraryOf(ConcurrencyThrottleSupport.class)
            .classPath(Path.of(System.getProperty("test.libs"), "pools", "commons-logging.jar"))
            .options("leak=2s")
            .start()) {
      child.runTo("hung");
      eventually(
          () ->
              assertThat(deadlocks(child))
                  .hasSize(3)
                  .anyMatch(one -> has(one, "suspected", "DISK", "NETWORK"))
                  .anyMatch(one -> has(one, "suspected", "INDEX", "lookUp"))
                  .anyMatch(one -> has(one, "suspected", "REPORTS", "waits for itself")));
      assertThat(child.findings()).hasSize(3);
    }
  }

  private static boolean has(String finding, String... texts) {
    return Stream.of(texts).allMatch(finding::contains);
  }

  private static List<String> deadlocks(Child child) throws IOException {
    return Programs.report(child).findings().stream()
        .filter(one -> one.active() && one.type() == FindingType.DEADLOCK)
        .map(
            one ->
                String.join(" ", one.confidence().label(), one.lock(), one.site(), one.message()))
        .toList();
  }
}
