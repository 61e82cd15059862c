package dev.holdup.lifecycle.watch;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.holdup.base.model.UserText;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import programs.core.Idlers;
import programs.core.Tangles;

/** A finding names who is really in the way, and gives the remedy that fits. */
@Tag("full")
@Execution(CONCURRENT)
class TanglesIT {
  @Test
  void eachKindOfHangGetsItsOwnAdviceAndHugeNamesAreCut() throws Exception {
    try (Child child =
        Launch.of(Tangles.class)
            .flags("-Xmx64m", "-XX:+ExitOnOutOfMemoryError")
            .options("leak=1s")
            .start()) {
      child.runTo("tangled");

      eventually(
          () -> {
            assertThat(messages(child, "deadlock"))
                .satisfiesExactlyInAnyOrder(
                    upgrade ->
                        assertThat(upgrade)
                            .contains("\"upgrader\" waits for the write lock", "cannot be upgraded")
                            .doesNotContain("one order"),
                    readers ->
                        assertThat(readers)
                            .contains("behind the writer \"editor\"", "Read locks count too"),
                    accounts ->
                        assertThat(accounts)
                            .contains("different instances", "There are 3 such deadlocks")
                            .doesNotContain("tryLock"));
            assertThat(messages(child, "long_hold"))
                .singleElement()
                .asString()
                .contains("x...\" has held", "199 threads wait", "synchronized")
                .doesNotContain("unlock()");
          });
      assertThat(waiters(child, "programs.core.Tangles.SLOW"))
          .isNotEmpty()
          .allSatisfy(
              waiter -> {
                assertThat(waiter.get("thread").getAsString()).hasSize(UserText.LONGEST);
                assertThat(waiter.get("permits").getAsInt()).isOne();
              });
    }
  }

  @Test
  void aThreadInObjectWaitIsNoHolder() throws Exception {
    try (Child child =
        Launch.of(Idlers.class, "holder").javaHome(Jdks.home(25)).options("leak=1s").start()) {
      child.runTo("started");

      eventually(() -> assertThat(messages(child, "long_hold")).isNotEmpty());
      assertThat(messages(child, "long_hold")).singleElement().asString().contains("\"busy\"");
    }
  }

  @Test
  void aHoldThatIsSpentWaitingOnOtherMonitorsIsRecordedWhole() throws Exception {
    try (Child child = Launch.of(Idlers.class, "spent").start()) {
      child.runTo("done");

      Scrape scrape = child.metrics();
      String buckets = "holdup_hold_duration_seconds_bucket";
      String lock = "programs.core.Idlers.OUTER";
      assertThat(scrape.of(buckets, lock, "le=+Inf") - scrape.of(buckets, lock, "le=0.25"))
          .isPositive();
    }
  }

  private static List<String> messages(Child child, String type) throws IOException {
    return child.active(type).stream().map(one -> one.get("message").getAsString()).toList();
  }

  private static List<JsonObject> waiters(Child child, String lock) throws IOException {
    return child.report().getAsJsonArray("locks").asList().stream()
        .map(JsonElement::getAsJsonObject)
        .filter(one -> one.get("lock").getAsString().equals(lock))
        .flatMap(one -> one.getAsJsonArray("waiting").asList().stream())
        .map(JsonElement::getAsJsonObject)
        .toList();
  }
}
