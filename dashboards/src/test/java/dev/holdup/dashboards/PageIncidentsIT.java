package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import programs.page.Queueing;

/** The timeline, the chosen incident and its address, and the peak demand. */
class PageIncidentsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;
  @AutoClose Browser browser;

  @BeforeEach
  void startBrowser() throws Exception {
    browser = new Browser(folder);
  }

  /** A report in which nothing is wrong now, with these incidents spread over a period. */
  private static JsonObject calmAfter(int incidents, Duration period) throws Exception {
    JsonObject report = StoredReport.rich();
    Instant now = Instant.parse(report.get("time").getAsString());
    JsonObject example = report.getAsJsonArray("incidents").get(0).getAsJsonObject();
    JsonArray all = new JsonArray();
    for (int id = incidents; id > 0; id--) {
      Instant started = now.minus(period.multipliedBy(incidents + 1 - id).dividedBy(incidents));
      int seconds = 5 + id * 7 % 20;
      JsonObject incident = example.deepCopy();
      incident.addProperty("id", id);
      incident.addProperty("started", started.toString());
      incident.addProperty("ended", started.plusSeconds(seconds).toString());
      incident.addProperty("seconds", seconds);
      incident.addProperty("stalledSeconds", seconds);
      all.add(incident);
    }
    report.addProperty("started", now.minus(period.multipliedBy(2)).toString());
    report.add("incidents", all);
    report.add("stalls", new JsonArray());
    report.add("findings", new JsonArray());
    return report;
  }

  private String open(Object report, int width) throws Exception {
    String url = StoredReport.page(report.toString(), folder);
    browser.emulate(width, 800, "light");
    load(url);
    return url;
  }

  private void load(String url) throws Exception {
    browser.open("about:blank");
    eventually(() -> assertThat(browser.texts("#status")).isEmpty());
    browser.open(url);
    eventually(() -> assertThat(browser.texts("#status")).containsExactly("Saved"));
  }

  private void showsIncident(int id) throws Exception {
    eventually(
        () -> {
          assertThat(browser.texts("#incident h3")).containsExactly("Incident " + id);
          assertThat(browser.showsBelowHeader("#incident h3")).isTrue();
        });
  }

  private String text(String selector) throws Exception {
    return String.join("\n", browser.texts(selector)).replace('\u00a0', ' ');
  }

  @ParameterizedTest
  @CsvSource({"1360, 1, PT7H", "360, 1, PT1M", "1360, 50, PT30M", "360, 50, P21D"})
  void theTimelineLeadsToEachIncident(int width, int incidents, Duration period) throws Exception {
    open(calmAfter(incidents, period), width);
    assertThat(browser.texts(".timeline .mark")).hasSize(incidents);
    assertThat(browser.texts(".axis text")).hasSizeBetween(1, 4).doesNotHaveDuplicates();
    assertThat(text("#findings")).contains("The last incident ended");

    browser.click(".mark[data-key='1']");

    showsIncident(1);
    assertThat(text("#incident"))
        .contains(
            "slower holds",
            "They wait.",
            "from 4 ms to 2.1 s",
            "0af7651916cd43dd8448eb211c80319c",
            "com.acme.Api.stock70 s12",
            "<script>")
        .doesNotContain("ago");
    assertThat(browser.texts("#incident .link")).hasSize(3);
    assertThat(browser.texts("#incident mark"))
        .containsExactly("com.acme.Client.call(Client.java:60)");
    browser.click("#findings a");
    showsIncident(incidents);
    browser.evaluate("scrollTo(0, 0)");
    browser.fitsEveryScreen("incidents-" + incidents + "-" + period);
    assertThat(browser.errors()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {360, 1360})
  void anIncidentsAddressServesTheKeyboardAReloadAndBack(int width) throws Exception {
    open(calmAfter(50, Duration.ofDays(2)), width);
    assertThat(browser.texts("#incidents td a")).hasSize(5);
    browser.activateByKeyboard("#incidents .more");
    assertThat(browser.texts("#incidents td a")).hasSize(50);
    browser.activateByKeyboard("#incidents tr[data-key='43'] a");
    showsIncident(43);
    browser.activateByKeyboard("#incident [rel=prev]");
    showsIncident(42);
    browser.evaluate("history.back()");
    showsIncident(43);

    load(browser.evaluate("location.href"));
    showsIncident(43);
    browser.activateByKeyboard("#incident .link a");
    assertThat(text("#detail:focus h2")).contains("bulkhead");
    browser.evaluate("history.back()");
    showsIncident(43);

    browser.click("#incident [href='#']");
    assertThat(browser.texts("#incident")).isEmpty();
    assertThat(browser.texts("#incidents td a:focus")).hasSize(1);
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void aChosenIncidentIsFollowedFromItsStallToAGreenPageAndPastARestart() throws Exception {
    int port = Launch.freePort();
    Launch launch =
        Launch.of(Queueing.class).libraryOf(programs.Stage.class).options("stall=1s,port=" + port);
    try (Child child = launch.start()) {
      child.runTo("queued");
      eventually(PATIENCE, () -> new Loopback(port).send("GET", "/metrics"));
      browser.open("http://127.0.0.1:" + port + "/");
      eventually(PATIENCE, () -> assertThat(text("#stalls .title a")).isEqualTo("Incident 1"));
      browser.click("#stalls .title a");

      child.runTo("drained");
      eventually(PATIENCE, () -> assertThat(text(".clear")).contains("The last incident ended"));
      assertThat(text("#incidents #incident")).contains("20 threads wait", "Queueing.hold");
      assertThat(text("#incident .damage")).contains("Queueing.serve");
      browser.fitsEveryScreen("incident-over");
      assertThat(browser.errors()).isEmpty();
    }
    try (Child child = launch.start()) {
      child.runTo("queued");
      eventually(PATIENCE, () -> assertThat(text("#stalls .title a")).isEqualTo("Incident 1"));
      assertThat(text("#incident")).contains("before a restart");
    }
  }

  @Test
  void anAddressWhoseIncidentIsNotHereSaysWhy() throws Exception {
    JsonObject report = calmAfter(3, Duration.ofHours(1));
    report.getAsJsonArray("incidents").remove(1);
    String url = open(report, 360);
    assertThat(text("#incidents h2")).contains("2 of 3");
    for (Map.Entry<String, String> why :
        Map.of("2", "no longer kept", "3&run=1", "before a restart", "<b>", "no incident <b>")
            .entrySet()) {
      load(url + "#incident=" + why.getKey());
      assertThat(text("#incident.notice")).contains(why.getValue());
    }
  }

  @Test
  void anOpenIncidentIsToldOnceOnTheCardOfItsStall() throws Exception {
    open(StoredReport.rich(), 1360);
    browser.click(".mark.open");

    assertThat(browser.texts(".cause")).hasSize(1);
    assertThat(browser.texts("#incidents .stall")).isEmpty();
    assertThat(text("#stalls #incident:focus"))
        .contains("Incident 2", "from 4 ms to 2.1 s", "Api.stock", "At its worst");
    browser.fitsEveryScreen("incident-open");

    browser.click("#incidents tr[data-key='1'] a");
    assertThat(text("#incident .damage")).contains("Lasted41 s", "3 times", "Stalled for30 s");
  }

  @Test
  void anOpenIncidentWithNoStallHasItsOwnCardAndALaterCauseIsText() throws Exception {
    JsonObject report = StoredReport.rich();
    report.add("stalls", new JsonArray());
    open(
        report
            .toString()
            .replace("slower_holds", "<i>gc")
            .replace("com.acme.Api.stock", "[queued tasks]"),
        360);
    browser.click(".mark.open");

    assertThat(text("#incidents #incident")).contains("still open at", "<i>gc", "Queued tasks");
  }

  @Test
  void aReportOfAnEarlierReleaseHasNoIncidents() throws Exception {
    String url = open(StoredReport.text("format-1.json"), 1360);
    assertThat(browser.texts("#incidents *, .peak, .demand")).isEmpty();
    load(url + "#incident=1");
    assertThat(text("#incident")).contains("no incident 1");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void aLimitShowsItsPeakDemand() throws Exception {
    JsonObject report = calmAfter(0, Duration.ofHours(1));
    for (JsonElement element : report.getAsJsonArray("locks")) {
      JsonObject lock = element.getAsJsonObject();
      lock.remove("demand");
      if (lock.get("lock").getAsString().equals("com.acme.Client.bulkhead")) {
        lock.add(
            "demand", JsonParser.parseString("{peak: 38, limit: 4, time: '2026-02-27T12:00:00Z'}"));
      }
    }
    open(report, 360);

    assertThat(text("#locks .peak.beyond")).isEqualTo("peak 38 / 4");
    browser.click("#locks tr:has(.peak) a");
    assertThat(text(".demand")).contains("38 against a limit of 4", "Feb");
    browser.fitsEveryScreen("demand");
  }
}
