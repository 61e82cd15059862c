package dev.holdup.consumer;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.junit.RunOne;

/** What the extension says when it cannot simply pass or fail a test. */
class ExtensionIT {
  private static Launch launch(String... arguments) {
    return Launch.command("-cp", System.getProperty("java.class.path"), RunOne.class.getName())
        .arguments(arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }

  @Test
  @Tag("full")
  void aDeadlockThatNoInterruptEndsIsPrinted() throws Exception {
    try (Child tests = launch("cannotBeInterrupted").options("port=off,log=off").start()) {
      eventually(
          () ->
              assertThat(tests.stderr())
                  .contains(
                      "Cases.cannotBeInterrupted is in a deadlock",
                      "A read lock cannot be upgraded",
                      "\tat programs.junit.RunOne$Cases"));
    }
  }

  @Test
  void anAgentAtDefaultDetailShowsTheTestALibrarysLocks() throws Exception {
    try (Child tests = launch("nestsMonitorsOfALibrary").options("port=off").start()) {
      assertThat(tests.finish()).as(tests.stdout()).isOne();
      assertThat(tests.stdout()).contains("lock_order on", "AbstractRefreshableTargetSource");
    }
  }

  @ParameterizedTest
  @CsvSource({"limit=3, 0", "mute=unmatched_release, 0", "mute=permit_leak, 1"})
  void theAgentsOptionsForALockHold(String option, int failures) throws Exception {
    try (Child tests =
        launch("fills").options("lock.programs.junit.RunOne$Cases.partlyFull." + option).start()) {
      assertThat(tests.finish()).as(tests.stdout()).isEqualTo(failures);
    }
  }

  @Test
  void strayPropertiesAndVariablesGetTheirLinesAndStopNoAttach() throws Exception {
    try (Child tests =
        launch("leaks")
            .withoutAgent()
            .flags("-Dholdup.version=0.1.0", "-Dholdup.leak=soon")
            .environment("HOLDUP_LOGS", "/var/log")
            .start()) {
      assertThat(tests.finish()).isOne();
      assertThat(tests.stdout()).contains("permit_leak on");
      assertThat(tests.stderr())
          .contains("unknown option version", "bad option leak=soon", "unknown option HOLDUP_LOGS");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-XX:+DisableAttachMechanism|false|1|has attach disabled",
        "-Djunit.holdup.grace=soon|true|1|junit.holdup.grace: a grace of \"soon\" is not a time with its unit",
        "-Djunit.holdup.lock-order=yes|true|1|junit.holdup.lock-order=yes is not true or false",
        "-Dholdup.enabled=false|false|0|''"
      })
  @Tag("full")
  void aLeakyTestUnder(String flag, boolean agent, int failures, String message) throws Exception {
    Launch launch = launch("leaks").flags(flag);
    try (Child tests = (agent ? launch : launch.withoutAgent()).start()) {
      assertThat(tests.finish()).isEqualTo(failures);
      assertThat(tests.stdout()).contains(message).doesNotContain("permit_leak");
    }
  }
}
