package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.zaxxer.hikari.HikariConfig;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.core.EventProcessor;
import io.github.resilience4j.ratelimiter.RateLimiter;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import programs.core.BusyBulkhead;
import programs.core.Correct;
import programs.core.Departing;
import programs.core.Faulty;
import programs.core.HeldCollection;
import programs.core.HotFaults;
import programs.core.Libraries;
import programs.core.Virtual;

/** Each kind of fault gets its finding with the line, and correct code gets none. */
@Execution(CONCURRENT)
class FindingsIT {
  /** The active findings, as type, lock, confidence and the site's method, without packages. */
  private static List<String> active(Child child) throws IOException {
    return child.findings().stream()
        .filter(one -> one.get("active").getAsBoolean())
        .map(
            one ->
                String.join(
                    " ",
                    text(one, "type"),
                    text(one, "lock"),
                    text(one, "confidence"),
                    text(one, "site")
                        .replaceAll("\\(.*", "")
                        .replaceAll("lambda\\$(\\w+)\\$\\d+", "$1")))
        .map(line -> line.replace("programs.core.", ""))
        .toList();
  }

  private static String text(JsonObject finding, String field) {
    return finding.get(field).getAsString();
  }

  private static JsonObject about(Child child, String lockEnding) throws IOException {
    return child.findings().stream()
        .filter(one -> text(one, "lock").endsWith(lockEnding))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> threads(JsonObject finding) {
    return finding.getAsJsonArray("threads").asList().stream()
        .map(JsonElement::getAsString)
        .toList();
  }

  @Test
  @Tag("full")
  void aMonitorWhoseHashCodeLocksDoesNotStopTheWatchdog() throws Exception {
    try (Child child = Launch.of(HeldCollection.class).options("leak=1s").start()) {
      child.runTo("held");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactly(
                      "long_hold HeldCollection.ROWS suspected HeldCollection.export"));
    }
  }

  @Test
  void eachFaultIsNamedAndWithdrawnWhenItEnds() throws Exception {
    List<String> passing =
        List.of(
            "permit_leak Faulty.cancelled suspected Faulty.reserve",
            "long_hold Faulty.hot suspected Faulty.stallWhileHot",
            "long_hold Faulty.refusing suspected Faulty.holdUntilMended");
    List<String> lasting =
        List.of(
            "unmatched_release Faulty.saturated confirmed Faulty.releaseWhenRefused",
            "unmatched_release Faulty.completedTwice confirmed Faulty.onError",
            "permit_leak Faulty.draining suspected Faulty.submit",
            "permit_leak Faulty.dying confirmed Faulty.borrow",
            "lock_leak Faulty.abandoned confirmed Faulty.lockTwice",
            "lock_order Faulty.first suspected Faulty.backwards",
            "deadlock Faulty.nested confirmed Faulty.withPermit",
            "deadlock Faulty.upgraded confirmed Faulty.deadlocks",
            "deadlock Faulty$Account confirmed Faulty$Account.receive",
            "deadlock Faulty.outer confirmed Faulty.deadlocks");
    try (Child child = Launch.of(Faulty.class).options("leak=1s").start()) {
      child.runTo("faulty");
      eventually(
          () ->
              assertThat(active(child))
                  .containsAll(passing)
                  .containsAll(lasting)
                  .hasSize(passing.size() + lasting.size()));
      assertThat(about(child, "completedTwice").getAsJsonArray("candidates").toString())
          .contains("onCompleted", "onError");
      assertThat(about(child, "abandoned").get("holdCount").getAsInt()).isEqualTo(2);
      assertThat(about(child, ".hot").get("holderStack").toString())
          .contains("CountDownLatch.await");
      assertThat(threads(about(child, ".outer"))).containsExactly("waker", "sleeper");
      assertThat(child.metrics().of("holdup_permits_leaked", Faulty.class.getName() + ".dying"))
          .isEqualTo(2);

      child.runTo("mended");
      eventually(() -> assertThat(active(child)).containsExactlyInAnyOrderElementsOf(lasting));
      assertThat(child.findings()).hasSize(passing.size() + lasting.size());
      assertThat(child.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  @Tag("full")
  void rareFaultsOnHotLocksAreNamedToo() throws Exception {
    try (Child child = Launch.of(HotFaults.class).options("leak=1s").start()) {
      child.runTo("done");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactlyInAnyOrder(
                      "permit_leak HotFaults.LEAKING confirmed HotFaults.serve",
                      "unmatched_release HotFaults.GROWING confirmed HotFaults.onceMore",
                      "lock_leak HotFaults.LOCK suspected HotFaults.quitHolding"));
      String type = HotFaults.class.getName();
      eventually(
          () ->
              assertThat(child.metrics().of("holdup_permits_leaked", type + ".LEAKING"))
                  .isEqualTo(2));
      assertThat(child.metrics().of("holdup_unmatched_releases_total", type + ".GROWING"))
          .isEqualTo(2);
      assertThat(child.metrics().of("holdup_acquisitions_total", type + ".GROWING"))
          .isEqualTo(HotFaults.CALLS);
    }
  }

  /** The longer queue is still taking permits unseen when the {@code leak} period is over. */
  @ParameterizedTest
  @ValueSource(strings = {"7", "180"})
  @Tag("full")
  void aSaturatedBulkheadGetsItsNameAndItsLimitAfterAnAttach(String callers) throws Exception {
    Launch launch =
        Launch.of(BusyBulkhead.class, callers)
            .libraryOf(Bulkhead.class, EventProcessor.class, Logger.class);
    try (Child child = launch.withoutAgent().start()) {
      child.runTo("busy");
      attach(child, ",leak=3s");
      String lock = "resilience4j.bulkhead:busy";
      eventually(
          () ->
              assertThat(child.metrics().of("holdup_acquisitions_total", lock)).isGreaterThan(150));
      assertThat(child.metrics().of("holdup_permits_limit", lock)).isEqualTo(3);
      assertThat(child.findings()).isEmpty();
    }
  }

  @Test
  @Tag("full")
  void aThreadThatEndedBeforeAnAttachIsBlamedOnlyForTheLockItKept() throws Exception {
    try (Child child = Launch.of(Departing.class).withoutAgent().start()) {
      child.runTo("stuck");
      attach(child, "");
      String returned = Departing.class.getName() + ".RETURNED";
      // Each scrape asks for a scan, which races with the owners' ends.
      eventually(
          () ->
              assertThat(child.metrics().of("holdup_acquisitions_total", returned))
                  .isGreaterThan(1500));
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactly("lock_leak Departing.KEPT confirmed Departing.keep"));
      assertThat(child.findings()).hasSize(1);
      assertThat(threads(about(child, ".KEPT"))).containsExactly("careless");
    }
  }

  private static void attach(Child child, String moreOptions) throws Exception {
    String options = "port=" + child.port() + moreOptions;
    try (Child command =
        Launch.command("-jar", Launch.AGENT.toString(), "attach", "" + child.pid(), options)
            .withoutAgent()
            .start()) {
      assertThat(command.finish()).as(command.stderr()).isZero();
    }
  }

  @Test
  void correctCodeStaysQuiet() throws Exception {
    String type = Correct.class.getName();
    String options = "leak=1s,lock." + type + ".byOption.resize=" + type + ".raise";
    try (Child child = Launch.of(Correct.class).options(options).start()) {
      child.runTo("played");
      assertThat(child.findings()).isEmpty();
      assertThat(child.metrics().sum("holdup_unmatched_releases_total")).isZero();
      assertThat(List.of("filled", "elastic", "byOption"))
          .map(field -> child.metrics().of("holdup_permits_limit", type + '.' + field))
          .containsExactly(3.0, 4.0, 5.0);
      assertThat(child.metrics().lines("holdup_permits_limit", "lock=" + type + ".signal"))
          .isEmpty();
    }
  }

  @Test
  void knownLibrariesHaveTheirNamesAndTheCallerGetsTheBlame() throws Exception {
    Launch launch =
        Launch.of(Libraries.class)
            .libraryOf(
                Bulkhead.class,
                RateLimiter.class,
                EventProcessor.class,
                HikariConfig.class,
                Logger.class);
    try (Child child = launch.options("leak=1s").start()) {
      child.runTo("used");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactly(
                      "permit_leak resilience4j.bulkhead:leaky suspected Libraries.completeUnless"));
      assertThat(child.metrics().of("holdup_permits_limit", "resilience4j.bulkhead:resized"))
          .isEqualTo(5);
      assertThat(child.metrics().of("holdup_acquisitions_total", "resilience4j.ratelimiter:api"))
          .isEqualTo(1);
    }
  }

  /** Before Java 25 the JVM names no owner for a monitor that a virtual thread entered unseen. */
  @ParameterizedTest
  @CsvSource({"21, false, 2", "25, false, 2", "21, true, 1", "25, true, 2"})
  @Tag("full")
  void virtualThreadsAreSeenWaitingAndDeadlocked(int java, boolean attach, int deadlocks)
      throws Exception {
    Launch launch =
        Launch.of(Virtual.class)
            .javaHome(Jdks.home(java))
            .flags("-Djdk.virtualThreadScheduler.parallelism=4");
    try (Child child = (attach ? launch.withoutAgent() : launch).start()) {
      child.runTo("hung");
      if (attach) {
        attach(child, "");
      }
      eventually(() -> assertThat(child.active("deadlock")).hasSize(deadlocks));
      assertThat(threads(about(child, ".cross()"))).containsExactlyInAnyOrder("left", "right");
      assertThat(child.metrics().of("holdup_waiters", Virtual.class.getName() + ".EMPTY"))
          .isEqualTo(100);
      assertThat(child.metrics().of("holdup_waiters", Virtual.class.getName())).isEqualTo(2);
    }
  }
}
