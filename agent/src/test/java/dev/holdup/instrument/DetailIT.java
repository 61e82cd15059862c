package dev.holdup.instrument;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.detail.Service;
import programs.detail.lib.Journal;
import programs.detail.lib.Store;

/** Code that is left unchanged until it makes threads wait. */
@Execution(CONCURRENT)
class DetailIT {
  private static final String ACQUISITIONS = "holdup_acquisitions_total";
  private static final String WAITED = "holdup_wait_duration_seconds_sum";
  private static final String REWRITTEN = "holdup_agent_classes_rewritten_total";
  private static final Map<String, String> NAMES =
      Map.of(
          "method",
          Store.class.getName(),
          "block",
          Store.class.getName() + ".index",
          "lock",
          Journal.class.getName() + ".lock",
          "own",
          Service.class.getName() + ".OWN");

  private static Child start(String scene, String lock, String options) throws IOException {
    return Launch.brief(Service.class, scene, lock)
        .options("app=" + Service.class.getName() + "," + options)
        .start();
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(strings = {"method", "block", "lock"})
  void aWaitInUnchangedCodeIsSeenWithItsHolder(String lock) throws Exception {
    String name = NAMES.get(lock);
    try (Child child = start("once", lock, "export=all,detail=auto")) {
      child.runTo("quiet");
      assertThat(child.metrics().lines(ACQUISITIONS, "lock=" + name)).isEmpty();
      child.runTo("waited");
      eventually(
          () -> {
            Scrape metrics = child.metrics();
            assertThat(metrics.of("holdup_wait_duration_seconds_count", name)).isEqualTo(1);
            assertThat(metrics.of(WAITED, name)).isBetween(0.4, 1.5);
            assertThat(
                    metrics.of(
                        "holdup_wait_blamed_seconds_total",
                        name,
                        "holder=" + Service.class.getName() + ".export"))
                .isPositive();
          });
    }
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "detail=full,export=all",
        "export=all",
        "lock.programs.detail.lib.Store.index.leak=1m"
      })
  void optionsAskForEveryCount(String options) throws Exception {
    try (Child child = start("once", "block", options)) {
      child.runTo("quiet");
      assertThat(child.metrics().of(ACQUISITIONS, NAMES.get("block"))).isEqualTo(500);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"block", "lock"})
  void aLockThatBecomesContendedGetsItsSeriesAndItsCounts(String lock) throws Exception {
    String name = NAMES.get(lock);
    boolean shared = lock.equals("block");
    try (Child child = start("contended", lock, "")) {
      child.runTo("quiet");
      double rewritten = child.metrics().sum(REWRITTEN);
      child.runTo("contended");
      eventually(
          () -> {
            Scrape metrics = child.metrics();
            assertThat(metrics.of("holdup_hold_duration_seconds_count", name)).isGreaterThan(100);
            assertThat(metrics.sum(REWRITTEN)).isEqualTo(rewritten + (shared ? 2 : 1));
          });
      child.runTo("rested");
      double before = child.metrics().of(ACQUISITIONS, name);
      child.runTo("counted");
      eventually(
          () ->
              assertThat(child.metrics().of(ACQUISITIONS, name))
                  .isEqualTo(before + (shared ? 150 : 100)));
      assertThat(child.findings()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"block", "lock"})
  void aDeadlockInUnchangedCodeIsNamedAndKeepsItsLines(String lock) throws Exception {
    try (Child child = start("deadlock", lock, "")) {
      child.runTo("stuck");
      double rewritten = child.metrics().sum(REWRITTEN);
      eventually(() -> assertThat(child.active("deadlock")).hasSize(1));
      Thread.sleep(1500);
      assertThat(child.active("deadlock").get(0).toString())
          .contains(NAMES.get(lock), "Store.inMethod(Store.java:")
          .doesNotContain("Unknown Source");
      assertThat(child.metrics().sum(REWRITTEN)).isEqualTo(rewritten);
    }
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(strings = {"method", "block", "lock"})
  void aLongHoldInUnchangedCodeIsFound(String lock) throws Exception {
    try (Child child = start("stuck", lock, "leak=1s")) {
      child.runTo("stuck");
      eventually(() -> assertThat(child.active("long_hold")).hasSize(1));
      JsonObject finding = child.active("long_hold").get(0);
      assertThat(finding.get("lock").getAsString()).isEqualTo(NAMES.get(lock));
      assertThat(finding.toString())
          .contains("Service.export(Service.java:")
          .doesNotContain("Unknown Source");
    }
  }

  @Tag("full")
  @Test
  void loopsThatKeepTheirOldCodeGiveNoFalseFigure() throws Exception {
    try (Child child = start("loop", "block", "leak=2s")) {
      double seconds = Double.parseDouble(child.runTo("ended"));
      // Of three threads, two are waiting at any time. Their shorter waits are only sampled.
      eventually(
          () ->
              assertThat(child.metrics().of(WAITED, NAMES.get("block")))
                  .isBetween(0.5 * seconds, 2.2 * seconds));
      assertThat(child.findings()).isEmpty();
    }
  }

  @Tag("full")
  @Test
  void hotAndHarmlessCodeGoesBackToItsOwnBytesUntilItMakesThreadsWait() throws Exception {
    String name = NAMES.get("own");
    try (Child child = start("hot", "own", "export=all,detail=auto")) {
      child.runTo("hot");
      eventually(() -> assertThat(growth(child, name)).isPositive());
      eventually(Duration.ofSeconds(90), () -> assertThat(growth(child, name)).isZero());
      assertThat(growth(child, Service.class.getName() + ".LOOPING"))
          .as("a lock in the class of a running loop")
          .isPositive();
      child.runTo("waited");
      eventually(() -> assertThat(child.metrics().of(WAITED, name)).isGreaterThan(1));
      eventually(() -> assertThat(growth(child, name)).isPositive());
    }
  }

  private static double growth(Child child, String name) throws Exception {
    double before = child.metrics().of(ACQUISITIONS, name);
    Thread.sleep(1500);
    return child.metrics().of(ACQUISITIONS, name) - before;
  }
}
