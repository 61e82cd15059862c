package dev.holdup.export.report;

import static dev.holdup.base.model.Incident.Change.BEGAN;
import static dev.holdup.base.model.Incident.Change.CLOSED;
import static dev.holdup.base.model.Incident.Change.CUT_SHORT;
import static dev.holdup.base.model.Incident.Change.ENDED;
import static dev.holdup.base.model.Incident.Change.RESUMED;
import static dev.holdup.base.model.Incident.Change.WORSENED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Incident;
import dev.holdup.export.Snapshots;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IncidentLogTest {
  private static final int DAY = 86_400;
  private static final String ROOT_FRAME = "    at " + Snapshots.SITE;

  private final List<String> written = new ArrayList<>();
  private long now;
  private IncidentLog log = open(LogFormat.TEXT);

  private IncidentLog open(LogFormat format) {
    return new IncidentLog(format, new Log(written::add), () -> now * Clock.SECONDS);
  }

  private PlayedIncident begin(long id) {
    PlayedIncident incident = new PlayedIncident(id, log, () -> now);
    after(5, incident, BEGAN);
    return incident;
  }

  private void after(int seconds, PlayedIncident incident, Incident.Change change) {
    now += seconds;
    incident.tell(change);
  }

  private static String at(long seconds) {
    return IncidentText.time(Snapshots.STARTED.plusSeconds(seconds));
  }

  private String last() {
    return written.get(written.size() - 1);
  }

  @Test
  void theStartHasTheRootAndTheEndHasTheDamage() {
    PlayedIncident incident = begin(3);
    after(5, incident, WORSENED);
    after(31, incident, ENDED);
    after(60, incident, CLOSED);

    assertThat(written).hasSize(2);
    assertThat(written.get(0).lines())
        .startsWith("holdup: incident 3 began at " + at(0) + ": They wait.")
        .contains("  the root's trace id: 0af7651916cd43dd8448eb211c80319c", ROOT_FRAME)
        .noneMatch(line -> line.chars().anyMatch(Character::isISOControl));
    assertThat(last().lines())
        .startsWith(
            "holdup: incident 3 ended at %s, 41.0 s after it began at %s: 7 waiting at the peak, 12 refused, 80.5 s of waiting in all"
                .formatted(at(41), at(0)))
        .contains("  affected: com.acme.Api.stock waited 70.3 s, 12 refused")
        .anyMatch(line -> line.startsWith("  cause: slower_holds. Holds of"))
        .hasSize(6);
  }

  @Test
  void aNewCauseOrRootIsToldAtOnceAndOnlyANewRootHasAStack() {
    PlayedIncident incident = begin(1);
    incident.cause = Incident.Cause.LOST_PERMITS;
    after(1, incident, WORSENED);
    assertThat(last()).contains("1 goes on at " + at(6), "lost_permits").doesNotContain(ROOT_FRAME);
    incident.root = "a.B.second";
    after(1, incident, WORSENED);
    assertThat(last()).contains("goes on at " + at(7), ROOT_FRAME);
    incident.root = "a.B.third";
    after(1, incident, ENDED);
    assertThat(last()).contains("ended at " + at(8), ROOT_FRAME);
  }

  @Test
  void aDayLongIncidentWhoseRootKeepsChangingHasFewMessages() {
    PlayedIncident incident = begin(1);
    while (now < DAY) {
      incident.root = "a.B.at" + now;
      after(60, incident, WORSENED);
    }
    after(1, incident, CUT_SHORT);
    assertThat(written).hasSizeBetween(5, 20);
    assertThat(last()).contains("was still open when the agent stopped at " + at(now));
  }

  @Test
  void aDayOfFlappingHasFewMessagesAndEndsWithItsTotals() {
    PlayedIncident incident = begin(1);
    after(5, incident, ENDED);
    for (int time = 2; time <= DAY / 30; time++) {
      after(10, incident, RESUMED);
      after(19, incident, WORSENED);
      after(1, incident, ENDED);
    }
    after(60, incident, CLOSED);

    assertThat(written).hasSizeLessThan(30);
    assertThat(written).filteredOn(text -> text.contains("is back")).hasSize(11);
    assertThat(written).filteredOn(text -> text.contains(ROOT_FRAME)).hasSize(1);
    assertThat(last()).contains("ended for good at " + at(now - 60), "stalled 2880 times");
  }

  @Test
  void aReturnThatWasNotLoggedIsToldOnceItLasts() {
    PlayedIncident incident = begin(1);
    for (int time = 2; time <= 3; time++) {
      after(1, incident, ENDED);
      after(10, incident, RESUMED);
    }
    assertThat(last()).contains("1 ended at", "not every repeat is logged");
    after(20, incident, WORSENED);
    assertThat(last()).contains("goes on at " + at(now), "stalled 3 times");
  }

  @Test
  void aDayOfDistinctIncidentsIsLimitedAndEachIsLoggedOrCounted() {
    log = open(LogFormat.JSON);
    int incidents = DAY / 10;
    for (int id = 1; id <= incidents; id++) {
      PlayedIncident incident = begin(id);
      after(5, incident, ENDED);
      incident.tell(CLOSED);
    }
    log.close();

    long began = events("incident_began").size();
    assertThat(written).hasSizeLessThan(3 * (IncidentLog.BURST + DAY / IncidentLog.SECONDS_EACH));
    assertThat(events("incident_ended").stream().map(line -> line.get("id")))
        .containsAll(events("incident_began").stream().map(line -> line.get("id")).toList());
    assertThat(
            events("incidents_left_out").stream()
                .mapToLong(line -> line.get("count").getAsLong())
                .sum())
        .isEqualTo(incidents - began);
  }

  private List<JsonObject> events(String name) {
    return written.stream()
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        .filter(line -> line.get("event").getAsString().equals(name))
        .toList();
  }

  @Test
  void jsonIsOneLineWithTheRootsStackAndTrace() {
    log = open(LogFormat.JSON);
    begin(3);
    assertThat(last()).hasLineCount(1);
    JsonObject line = events("incident_began").get(0);
    assertThat(line.keySet())
        .contains("logger", "time", "started", "message", "cause", "affected", "peakWaiters")
        .doesNotContain("type", "ended", "stall");
    assertThat(line.get("stack").toString()).contains(Snapshots.SITE);
    assertThat(line.get("trace_id").getAsString()).isEqualTo("0af7651916cd43dd8448eb211c80319c");
  }

  @Test
  void offIsSilent() {
    log = open(LogFormat.OFF);
    after(1, begin(1), ENDED);
    assertThat(written).isEmpty();
  }
}
