package dev.holdup.safety;

import static dev.holdup.safety.Signs.assertNoErrors;
import static dev.holdup.safety.Signs.assertStillWatching;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import programs.safety.Churn;
import programs.safety.Eviction;
import programs.safety.Scripts;

/** The agent's memory is bounded, and none of it holds on to the application's. */
@Tag("full")
@Execution(CONCURRENT)
class MemoryIT {
  private static final String ACQUISITIONS = "holdup_acquisitions_total";

  @Test
  void millionsOfLocksFitInASmallHeapAndWhatIsUntrackedIsCounted() throws Exception {
    try (Child child =
        Launch.of(Churn.class)
            .flags("-Xmx64m", "-XX:+ExitOnOutOfMemoryError")
            .options("export=all")
            .start()) {
      child.runTo("few");
      Scrape few = child.metrics();
      child.runTo("many");
      Scrape many = child.metrics();

      assertThat(few.sum("holdup_agent_untracked_total")).isZero();
      assertThat(many.sum("holdup_agent_untracked_total", "what=semaphores")).isPositive();
      assertThat(programsSeries(many)).isNotEmpty().hasSameSizeAs(programsSeries(few));
      assertNoErrors(child);
      assertStillWatching(child);
    }
  }

  @Test
  void generatedClassesAreForgottenAndALeakAmongThemIsStillNamed() throws Exception {
    try (Child child =
        Launch.of(Scripts.class)
            .flags("-Xmx32m", "-XX:+ExitOnOutOfMemoryError")
            .options("leak=1s")
            .start()) {
      child.runTo("full");
      eventually(
          () ->
              assertThat(child.active("permit_leak"))
                  .map(one -> one.get("lock").getAsString())
                  .containsExactly("programs.safety.Scripts$Late.PERMITS"));
      assertThat(child.metrics().sum("holdup_agent_untracked_total", "what=sites")).isPositive();
      assertThat(child.report().getAsJsonObject("agent").getAsJsonArray("skipped").asList())
          .hasSizeBetween(1, 100)
          .allMatch(line -> line.getAsString().startsWith("programs.safety.Scripts$Script"));

      child.runTo("dropped");
      eventually(() -> assertThat(child.metrics().sum("holdup_agent_folded_names")).isLessThan(10));
      Scrape before = child.metrics();
      child.runTo("more");
      Scrape after = child.metrics();

      assertThat(after.sum("holdup_agent_untracked_total"))
          .isEqualTo(before.sum("holdup_agent_untracked_total"));
      assertThat(
              after.sum(ACQUISITIONS, "kind=semaphore")
                  - before.sum(ACQUISITIONS, "kind=semaphore"))
          .isEqualTo(100);
      assertNoErrors(child);
    }
  }

  private static List<String> programsSeries(Scrape scrape) {
    return scrape.lines(ACQUISITIONS).stream().filter(line -> line.contains("programs.")).toList();
  }

  @Test
  void noObjectThreadOrLoaderIsKeptAliveEvenByAFinding() throws Exception {
    try (Child child = Launch.of(Eviction.class).options("leak=1s").start()) {
      child.runTo("hosted");
      for (String type : List.of("unmatched_release", "permit_leak", "lock_leak")) {
        eventually(() -> assertThat(child.active(type)).as(type).isNotEmpty());
      }

      assertThat(child.runTo("alive")).isEqualTo("[]");
      assertNoErrors(child);
    }
  }
}
