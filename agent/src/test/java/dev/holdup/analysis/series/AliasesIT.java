package dev.holdup.analysis.series;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import programs.core.Aliases;

@Execution(CONCURRENT)
class AliasesIT {
  @Test
  void locksWithOneAliasShareTheirSeriesAndKeepTheirOwnOptions() throws Exception {
    // The semaphores' alias is also the name of a fourth, which no option mentions.
    String shown = Aliases.class.getName() + ".SHOWN";
    String options =
        String.join(
            ",",
            "leak=1s",
            "@MUTED.alias=" + shown,
            "@MUTED.mute=permit_leak",
            "@PATIENT.alias=" + shown,
            "@PATIENT.leak=1h",
            "@PLAIN.alias=" + shown,
            "@MUTED_LOCK.alias=gate",
            "@MUTED_LOCK.mute=lock_leak",
            "@PLAIN_LOCK.alias=gate");
    String prefix = "lock." + Aliases.class.getName() + ".";
    try (Child child = Launch.brief(Aliases.class).options(options.replace("@", prefix)).start()) {
      child.runTo("leaked");

      eventually(
          () -> {
            assertThat(child.findings())
                .map(one -> one.get("lock").getAsString() + " " + one.get("silence").getAsString())
                .containsExactlyInAnyOrder(
                    shown + " " + prefix + "PLAIN.mute=permit_leak",
                    "gate " + prefix + "PLAIN_LOCK.mute=lock_leak");
            Scrape scrape = child.metrics();
            assertThat(scrape.lines("holdup_permits_limit", "lock=" + shown)).hasSize(1);
            assertThat(scrape.of("holdup_permits_limit", shown)).isEqualTo(15);
            assertThat(scrape.of("holdup_permits_leaked", shown)).isEqualTo(1);
            assertThat(scrape.of("holdup_acquisitions_total", shown)).isEqualTo(3);
            assertThat(scrape.of("holdup_acquisitions_total", "gate")).isEqualTo(2);
          });
    }
  }
}
