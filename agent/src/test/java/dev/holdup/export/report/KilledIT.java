package dev.holdup.export.report;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.export.Stalling;

/** A JVM that nobody watches is killed in an incident, as by a liveness probe, and restarted. */
class KilledIT {
  private static final String[] ANSWER = {
    "incident 1 began at 2", "Stalling.SLOTS", "cause: ", "at programs.export.Stalling.askUpstream("
  };

  @Test
  void theLogAndTheFileEachExplainItAndARestartKeepsTheFile(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("locks.json");
    String options = "port=off,leak=60s,report=" + file;
    // Closing a child is a SIGKILL.
    try (Child killed = Launch.brief(Stalling.class).options(options + ",stall=1s").start()) {
      killed.runTo("stalled");
      eventually(() -> assertThat(killed.stderr()).contains(ANSWER));
      eventually(() -> assertThat(file).exists());
    }
    Cli report = Cli.run("report", file, "--fail-on", "incident");
    assertThat(report.out()).contains(ANSWER).contains("was still open", "Stalling.browse");
    assertThat(report.status()).isEqualTo(5);

    try (Child restarted = Launch.brief(Stalling.class).options(options + ",stall=1h").start()) {
      restarted.runTo("stalled");
      assertThat(restarted.finish()).isZero();
      assertThat(restarted.stderr()).contains("had the incidents of another run");
    }
    assertThat(file).content().contains("\"incidents\": []");
    assertThat(folder.resolve("locks.json.kept-1"))
        .content()
        .contains("peakWaiters", "askUpstream");
  }
}
