package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Scrape;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample's series by way of the Micrometer binder, with nothing scraping the agent's port. */
class ActuatorIT {
  private static final String PATH = "/actuator/prometheus";
  private static final String LOCK = "sample.shop.TaxClient.taxBulkhead";

  @Test
  void theLeakAlertFiresAndTheValuesAreTheAgents(@TempDir Path folder) throws Exception {
    try (Sample sample = Sample.start("leak=3s");
        Prometheus prometheus = Prometheus.spedUp(folder, sample.service().port(), PATH)) {
      prometheus.awaitFirstScrape();
      sample.play("leak", Duration.ofMillis(700));
      eventually(
          Duration.ofSeconds(75),
          () ->
              assertThat(prometheus.firing())
                  .map(alert -> alert.get("labels").toString())
                  .anySatisfy(labels -> assertThat(labels).contains("\"HoldupPermitLeak\"", LOCK)));

      assertThat(sample.jvm().metrics().seriesCount())
          .as("series with the default max-locks")
          .isLessThan(2000);

      sample.service().send("DELETE", "/scenes/current");
      eventually(
          () -> {
            List<String> agents = steady(sample.jvm().metrics());
            assertThat(agents)
                .anyMatch(
                    line ->
                        line.startsWith("holdup_hold_duration_seconds_bucket")
                            && line.contains(LOCK));
            assertThat(steady(new Scrape(sample.service().send("GET", PATH))))
                .containsExactlyInAnyOrderElementsOf(agents);
          });
    }
  }

  /**
   * All of Holdup's lines. Those that move between two scrapes of an idle service lose their
   * values.
   */
  private static List<String> steady(Scrape scrape) {
    return scrape
        .text()
        .lines()
        .filter(line -> line.matches("(# \\w+ )?holdup_.*"))
        .map(
            line ->
                line.startsWith("#")
                        || (line.contains("sample.shop.") && !line.contains("_oldest_"))
                    ? line
                    : line.substring(0, line.lastIndexOf(' ')))
        .toList();
  }
}
