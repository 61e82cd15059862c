package dev.holdup.safety;

import static dev.holdup.safety.Signs.assertNoErrors;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.safety.OneCarrier;
import programs.safety.Script;
import programs.safety.Stress;

/** Locks behave under the agent as they do without it. */
@Isolated
class BehaviourIT {
  /** {@code -Dseed=N} plays another script. */
  @Test
  void resultsExceptionsInterruptsAndFairnessAreThoseOfAPlainJvm() throws Exception {
    String seed = System.getProperty("seed", "1");
    String stacks = "-XX:-OmitStackTraceInFastThrow";
    try (Child plain = Launch.of(Script.class, seed).flags(stacks).withoutAgent().start();
        Child watched = Launch.of(Script.class, seed).flags(stacks).options("log=off").start()) {
      plain.runTo("played");
      watched.runTo("played");
      List<String> without = plain.stdout().lines().toList();
      List<String> with = watched.stdout().lines().toList();

      assertThat(without.size()).isGreaterThan(Script.SCENES * Script.CALLS).isEqualTo(with.size());
      for (int call = 0; call < without.size(); call++) {
        assertThat(with.get(call))
            .as("call %d of seed %s", call, seed)
            .isEqualTo(without.get(call));
      }
      assertThat(watched.metrics().sum("holdup_failures_total", "reason=interrupted")).isPositive();
      assertNoErrors(watched);
    }
  }

  @Test
  @Tag("full")
  void countsAreExactUnderManyThreads() throws Exception {
    try (Child child = Launch.of(Stress.class).start()) {
      Map<String, Integer> own = Signs.counts(child.runTo("counted"));
      Scrape scrape = child.metrics();

      String prefix = Stress.class.getName() + ".";
      for (String lock : List.of("PERMITS", "LOCK")) {
        for (String reason : List.of("rejected", "timeout", "interrupted")) {
          assertThat(scrape.of("holdup_failures_total", prefix + lock, "reason=" + reason))
              .as("%s of %s", reason, lock)
              .isPositive()
              .isEqualTo((double) own.get(lock + "." + reason));
        }
      }
      String permits = prefix + "PERMITS";
      assertThat(scrape.of("holdup_acquisitions_total", permits))
          .isEqualTo((double) own.get("PERMITS.acquired"));
      assertThat(scrape.of("holdup_permits_available", permits)).isEqualTo(Stress.LIMIT);
      assertThat(scrape.of("holdup_permits_used", permits)).isZero();
      assertThat(scrape.of("holdup_waiters", permits)).isZero();
      assertThat(child.findings()).isEmpty();
      assertNoErrors(child);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {21, 25})
  @Tag("full")
  void virtualThreadsOnOneCarrierNeitherStallNorPin(int jdk, @TempDir Path folder)
      throws Exception {
    try (Child child =
        Launch.of(OneCarrier.class, folder.resolve("pinned.jfr").toString())
            .javaHome(Jdks.home(jdk))
            .flags(
                "-Djdk.virtualThreadScheduler.parallelism=1",
                "-Djdk.virtualThreadScheduler.maxPoolSize=1",
                "-Djava.io.tmpdir=" + folder)
            .options("slow=1ms")
            .start()) {
      String program = OneCarrier.class.getName();

      assertThat(child.runTo("pinned")).isEqualTo("[" + program + "$Control]");
      assertThat(child.metrics().of("holdup_acquisitions_total", program + ".PERMITS"))
          .isEqualTo(OneCarrier.THREADS);
      assertThat(child.metrics().of("holdup_wait_duration_seconds_count", program + ".LOCK"))
          .isPositive();
      assertThat(child.findings()).isEmpty();
      assertNoErrors(child);
    }
  }
}
