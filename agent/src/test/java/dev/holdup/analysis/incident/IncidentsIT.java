package dev.holdup.analysis.incident;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Incident;
import dev.holdup.export.report.ReportJson;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import programs.stalls.Troubles;

/**
 * Each kind of trouble is an incident with its own cause and victims, and what is held back by
 * design is none.
 */
@Isolated
class IncidentsIT {
  private static final String PROGRAM = Troubles.class.getName() + '.';

  @Test
  void eachTroubleIsExplained() throws Exception {
    try (Child child = Launch.brief(Troubles.class).options("stall=3s").start()) {
      child.runTo("healthy");
      child.runTo("troubled");
      eventually(() -> assertThat(child.stderr()).contains("incident 5 began"));
      assertThat(child.get("/api/profile?view=holders"))
          .contains(
              PROGRAM + "with;" + PROGRAM + "query;[waiting on a latch];" + PROGRAM + "DATABASE")
          .doesNotContainPattern("(stock|price|importAll).*SEARCH");
      child.runTo("recovered");
      eventually(
          () ->
              assertThat(incidents(child).values())
                  .filteredOn(Incident::isOpen)
                  .map(Incident::lock)
                  .containsExactly(PROGRAM + "LEAKY"));

      Map<String, Incident> incidents = incidents(child);
      assertThat(incidents)
          .containsOnlyKeys("DATABASE", "SEARCH", "BULKHEAD", "RENDERERS", "LEAKY");
      check(incidents.get("DATABASE"), Incident.Cause.SLOWER_HOLDS, "stock", "price");
      check(incidents.get("SEARCH"), Incident.Cause.MORE_TRAFFIC, "search");
      check(incidents.get("BULKHEAD"), Incident.Cause.SLOWER_HOLDS, "review");
      check(incidents.get("RENDERERS"), Incident.Cause.SLOWER_HOLDS, "render");
      check(incidents.get("LEAKY"), Incident.Cause.LOST_PERMITS, "upload");
      assertThat(incidents.get("DATABASE").root()).isEqualTo(PROGRAM + "query");
      assertThat((double) incidents.get("BULKHEAD").refused())
          .isEqualTo(child.metrics().of("holdup_failures_total", PROGRAM + "BULKHEAD"));
    }
  }

  private static Map<String, Incident> incidents(Child child) throws IOException {
    return ReportJson.read(new StringReader(child.get("/api/report"))).incidents().stream()
        .collect(
            Collectors.toMap(
                one -> one.lock().replace(PROGRAM, ""), one -> one, (latest, earlier) -> latest));
  }

  private static void check(Incident incident, Incident.Cause cause, String... endpoints) {
    assertThat(incident.cause()).as(incident.message()).isEqualTo(cause);
    assertThat(incident.affected())
        .map(one -> one.site().replace(PROGRAM, ""))
        .startsWith(endpoints);
  }
}
