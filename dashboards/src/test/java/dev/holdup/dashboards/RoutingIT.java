package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Who is told what, through the shipped rules in a real Prometheus and the shipped routing in a
 * real Alertmanager. The troubles in {@code troubles.txt} all begin at once, each in a namespace.
 */
class RoutingIT {
  private static final Path SOURCES = Path.of("src/test/routing");

  private static List<JsonObject> notifications;

  @BeforeAll
  static void playTheTroubles(@TempDir Path folder) throws Exception {
    String calm = Files.readString(SOURCES.resolve("calm.txt"));
    try (MetricsPage agents = new MetricsPage(calm);
        Alertmanager alertmanager = new Alertmanager(folder);
        Prometheus prometheus = Prometheus.spedUp(folder, agents.port(), alertmanager)) {
      alertmanager.awaitStart();
      prometheus.awaitAlertmanager();
      prometheus.awaitFirstScrape();
      agents.show(calm + Files.readString(SOURCES.resolve("troubles.txt")));
      // The incidents' alerts fire for longer than any notification is delayed.
      eventually(() -> assertThat(prometheus.firing().toString()).contains("HoldupStalled"));
      eventually(
          Duration.ofMinutes(1),
          () -> assertThat(prometheus.firing().toString()).doesNotContain("HoldupStalled"));
      notifications = alertmanager.notifications();
    }
  }

  @Test
  void anIncidentOfTwoLocksInTwoJvmsIsOneTicket() {
    assertThat(sentAbout("fleet"))
        .containsExactly("tickets: HoldupStalled at [Orders.reserve, Orders.reserve]");
  }

  @Test
  void aDeadlockPagesAndSilencesItsIncidentAndTheWarningOnItsLock() {
    assertThat(sentAbout("production"))
        .containsExactly("pager: HoldupDeadlock at [Ledger.transfer]");
  }

  @Test
  void thatPageSilencesNothingInAJvmOfTheSameNameElsewhere() {
    assertThat(sentAbout("staging"))
        .containsExactlyInAnyOrder(
            "tickets: HoldupLockStuck at [Ledger.transfer]",
            "tickets: HoldupStalled at [Ledger.transfer]");
  }

  @Test
  void aPageSilencesNoOtherLockOrRootOfItsJvm() {
    assertThat(sentAbout("mixed"))
        .containsExactlyInAnyOrder(
            "pager: HoldupPermitLeak at [Tax.rate]",
            "tickets: HoldupLockStuck at [Cache.load]",
            "tickets: HoldupStalled at [Cache.load]",
            "tickets: HoldupStalled at [Orders.reserve]");
  }

  @Test
  void aBlockedLoopThatIsAnIncidentIsToldOnce() {
    assertThat(sentAbout("reactive"))
        .containsExactlyInAnyOrder(
            "tickets: HoldupStalled at [Prices.quote]",
            "tickets: HoldupEventLoopBlocked at [Users.find]");
  }

  private static List<String> sentAbout(String namespace) {
    return notifications.stream()
        .filter(one -> labels(one, "namespace").contains(namespace))
        .map(
            one ->
                "%s: %s at %s"
                    .formatted(
                        text(one, "receiver"),
                        labels(one, "alertname").get(0),
                        labels(one, "site")))
        .toList();
  }

  private static List<String> labels(JsonObject notification, String name) {
    return objects(notification, "alerts", "labels").stream().map(all -> text(all, name)).toList();
  }
}
