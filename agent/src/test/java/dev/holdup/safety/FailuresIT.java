package dev.holdup.safety;

import static dev.holdup.safety.Signs.assertNoErrors;
import static dev.holdup.safety.Signs.assertStillWatching;
import static dev.holdup.safety.Signs.errors;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.AgentJar;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import programs.safety.BrokenRecorder;
import programs.safety.DamagedClass;
import programs.safety.FullHeap;
import programs.safety.Overflows;

/** Things go wrong inside the agent, on the application's threads. */
@Tag("full")
@Isolated
class FailuresIT {
  /** Interpreted, so that frames have the same sizes in every run. */
  @Test
  void aStackOverflowAtAnyDepthLeavesNoMoreHeldAndInventsNoFinding() throws Exception {
    try (Child plain = Launch.of(Overflows.class).flags("-Xint").withoutAgent().start();
        Child watched = Launch.of(Overflows.class).flags("-Xint").options("leak=1s").start()) {
      Map<String, Integer> without = Signs.counts(plain.runTo("swept"));
      Map<String, Integer> with = Signs.counts(watched.runTo("swept"));

      assertThat(with)
          .as("depths that leave the lock in the wrong state; without the agent: %s", without)
          .hasSameSizeAs(without)
          .allSatisfy((probe, wrong) -> assertThat(wrong).isBetween(0, most(without.get(probe))));
      assertThat(watched.findings()).isEmpty();
      assertThat(watched.metrics().sum("holdup_acquisitions_total")).isPositive();
      assertThat(watched.metrics().sum("holdup_waiters")).isZero();
      assertNoErrors(watched);
    }
  }

  /**
   * Where the JDK's own code has a bad stretch of stack, that covers one frame more or less as the
   * frames happen to line up, also in a plain JVM. Where it has none, the agent may add none.
   */
  private static int most(int without) {
    return without == 0 ? 0 : without + 1;
  }

  @Test
  void withTheHeapFullTheApplicationGoesOnAndTheAgentRecovers() throws Exception {
    try (Child child = Launch.of(FullHeap.class).flags("-Xmx32m", "-XX:+UseSerialGC").start()) {
      assertStillWatching(child);
      assertThat(errors(child, "recorder")).isPositive();
      assertThat(child.finish()).isZero();
    }
  }

  @Test
  void anExceptionInTheRecorderIsCountedAndInventsNoFinding() throws Exception {
    try (Child child =
        Launch.of(BrokenRecorder.class, AgentJar.hooksPrefix() + "Hooks")
            .options("leak=1s")
            .start()) {
      assertStillWatching(child);
      assertThat(errors(child, "recorder")).isPositive();
    }
  }

  @Test
  void anExceptionInTheTransformerIsCountedAndCostsOnlyThatClass() throws Exception {
    try (Child child = Launch.of(DamagedClass.class).start()) {
      assertThat(child.runTo("refused")).contains("Truncated class file");
      assertStillWatching(child);
      assertThat(errors(child, "transformer")).isOne();
    }
  }
}
