package dev.holdup.consumer;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.micrometer.Registries;

/** With Micrometer 1.13. The sample has the newest, under a real Prometheus. */
class BinderIT {
  private static final String LOCK = "programs.micrometer.Registries.PERMITS";
  private static final String SLOT = "programs.micrometer.Registries.SLOT";

  private static Launch launch(String... arguments) {
    return Launch.command("-cp", System.getProperty("java.class.path"), Registries.class.getName())
        .arguments(arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }

  @Test
  void seriesComeWithAnAttachAndGoWithADetach(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("metrics.txt");
    try (Child app = launch(file.toString()).withoutAgent().start()) {
      app.runTo("bound");
      eventually(() -> assertThat(file).hasContent("end"));

      Cli.attach(app, "stall=1s");
      app.runTo("used");
      eventually(
          () -> {
            Scrape scrape = new Scrape(Files.readString(file));
            assertThat(
                    scrape.of(
                        "holdup_hold_duration_seconds_bucket", LOCK, "le=+Inf", "app_name=shop"))
                .isOne();
            assertThat(scrape.text().lines())
                .contains(
                    "holdup.acquisitions COUNTER shop " + LOCK + " 2.0",
                    "holdup.permits.used GAUGE shop " + LOCK + " 1.0",
                    "holdup.hold.duration TIMER shop " + LOCK + " 1.0");
          });

      app.runTo("stalled");
      eventually(
          () -> {
            Scrape scrape = new Scrape(Files.readString(file));
            String root = "root=programs.micrometer.Registries.occupy";
            assertThat(scrape.of("holdup_stalled_waiters", SLOT, root)).isEqualTo(5);
            assertThat(scrape.of("holdup_stall_seconds_total", SLOT, root)).isPositive();
            assertThat(scrape.text())
                .contains(
                    "holdup.stalled_waiters GAUGE shop " + SLOT + " 5.0",
                    "holdup.stall COUNTER shop " + SLOT);
          });

      Cli.run("detach", app.pid()).succeeded();
      eventually(() -> assertThat(file).hasContent("end"));
      assertThat(app.stderr())
          .containsOnlyOnce("No Holdup agent runs in this JVM")
          .doesNotContain("Exception");
    }
  }
}
