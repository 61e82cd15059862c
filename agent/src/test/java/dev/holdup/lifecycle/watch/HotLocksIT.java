package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.core.EventProcessor;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.Logger;
import programs.core.HotPermits;
import programs.core.HotStalls;

/**
 * What goes by the fast paths leaves hardly a trace, and must be counted and found all the same.
 */
@Tag("full")
@Isolated
class HotLocksIT {
  private static List<String> active(Child child) throws IOException {
    return child.findings().stream()
        .filter(one -> one.get("active").getAsBoolean())
        .map(one -> text(one, "type") + " " + text(one, "lock") + " " + text(one, "site"))
        .map(line -> line.replaceAll("programs\\.core\\.\\w+\\.|\\(.*", ""))
        .toList();
  }

  private static String text(JsonObject finding, String field) {
    return finding.get(field).getAsString();
  }

  @Test
  void theHolderOfAHotLockIsFoundOnceSomebodyWantsIt() throws Exception {
    try (Child child = Launch.of(HotStalls.class).options("leak=1s,export=all").start()) {
      child.runTo("stalled");
      eventually(
          () ->
              assertThat(active(child))
                  .containsExactlyInAnyOrder(
                      "long_hold WAITED underWaited",
                      "long_hold REFUSED underRefused",
                      "long_hold TABLE read",
                      "long_hold SPLIT begin",
                      "lock_order FIRST backwards"));
      child.runTo("over");
      eventually(() -> assertThat(active(child)).containsExactly("lock_order FIRST backwards"));
      Scrape scrape = child.metrics();
      for (String field : List.of("WAITED", "REFUSED", "TABLE", "SPLIT")) {
        String lock = HotStalls.class.getName() + '.' + field;
        assertThat(scrape.of("holdup_acquisitions_total", lock))
            .as(field)
            .isCloseTo(HotStalls.ROUNDS, withinPercentage(10));
        assertThat(
                scrape.of("holdup_hold_duration_seconds_count", lock)
                    - scrape.of("holdup_hold_duration_seconds_bucket", lock, "le=1.0"))
            .as("long holds of %s", field)
            .isEqualTo(1);
      }
      assertThat(scrape.sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  void hotPermitsAreCountedExactlyWhereverTheyComeBack() throws Exception {
    Launch launch =
        Launch.of(HotPermits.class).libraryOf(Bulkhead.class, EventProcessor.class, Logger.class);
    try (Child child = launch.options("leak=2s").start()) {
      child.runTo("correct");
      String type = HotPermits.class.getName();
      List<String> locks =
          List.of(
              type + ".DIRECT",
              type + ".LEASED",
              type + ".PIPELINED",
              type + ".PASSED",
              "resilience4j.bulkhead:hot");
      Scrape scrape = child.metrics();
      for (String lock : locks) {
        assertThat(scrape.of("holdup_acquisitions_total", lock))
            .as(lock)
            .isEqualTo(HotPermits.CALLS);
        assertThat(scrape.of("holdup_hold_duration_seconds_count", lock))
            .as(lock)
            .isCloseTo(HotPermits.CALLS, withinPercentage(15));
        assertThat(scrape.of("holdup_hold_oldest_seconds", lock)).as(lock).isZero();
      }
      assertThat(child.findings()).isEmpty();

      child.runTo("faulty");
      eventually(
          () ->
              assertThat(child.findings())
                  .map(one -> text(one, "type") + " " + text(one, "lock"))
                  .containsExactlyInAnyOrder(
                      "permit_leak " + type + ".LEASED",
                      "unmatched_release " + type + ".PIPELINED"));
      assertThat(child.metrics().of("holdup_permits_leaked", type + ".LEASED")).isEqualTo(1);
      assertThat(child.metrics().sum("holdup_unmatched_releases_total")).isEqualTo(1);
      assertThat(child.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }
}
