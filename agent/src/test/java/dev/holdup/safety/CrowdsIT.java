package dev.holdup.safety;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Jdks;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.safety.Crowd;

/** Thousands of waiting threads in a small heap are counted, and their fault is named. */
@Tag("full")
@Isolated
class CrowdsIT {
  @ParameterizedTest
  @CsvSource({
    "SEMAPHORE, DEADLOCKED, 2000, platform, 17, deadlock, 2000",
    "METHOD, DEADLOCKED, 2000, platform, 17, deadlock, 2000",
    "READ_WRITE, QUEUED, 20000, virtual, 21, long_hold, 19999"
  })
  void theFaultIsNamedInASmallHeap(
      String guard, String shape, String threads, String kind, int jdk, String type, int waiters)
      throws Exception {
    try (Child child =
        Launch.of(Crowd.class, guard, shape, threads, kind)
            .javaHome(Jdks.home(Math.max(jdk, Runtime.version().feature())))
            .flags("-Xmx128m", "-XX:+ExitOnOutOfMemoryError")
            .options(type.equals("deadlock") ? "" : "leak=1s")
            .start()) {
      child.runTo("started");

      eventually(
          Duration.ofSeconds(60),
          () -> {
            Scrape scrape = child.metrics();
            assertThat(scrape.sum("holdup_findings", "type=" + type)).isOne();
            assertThat(scrape.sum("holdup_waiters")).isEqualTo(waiters);
            assertThat(scrape.sum("holdup_agent_cpu_seconds_total")).isPositive();
          });
      Signs.assertNoErrors(child);
    }
  }
}
