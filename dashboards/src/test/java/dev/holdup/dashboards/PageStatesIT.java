package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.page.EveryFinding;
import programs.page.MarkupNames;

/** The page through the ends of findings, restarts, a new token and the browser's own buttons. */
class PageStatesIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String SLOW = "#lock=reentrant_lock/programs.page.EveryFinding.SLOW";

  @TempDir Path folder;
  @AutoClose Browser browser;

  @BeforeEach
  void startBrowser() throws Exception {
    browser = new Browser(folder);
  }

  @Test
  void everyTypeOfFindingIsShownAndOneThatIsOverSaysSo() throws Exception {
    try (Child child =
        Launch.of(EveryFinding.class)
            .libraryOf(programs.Stage.class)
            .options("leak=1s,export=all")
            .start()) {
      child.runTo("faulty");
      String url = "http://127.0.0.1:" + child.port() + "/";
      browser.open(url);
      eventually(
          PATIENCE,
          () ->
              assertThat(browser.texts(".finding h3"))
                  .contains(
                      "Deadlock",
                      "Lock never unlocked",
                      "Permit leak",
                      "Unmatched release",
                      "Long hold",
                      "Opposite lock orders"));
      assertThat(browser.texts(".finding summary")).contains("Where others wait");
      browser.fitsEveryScreen("findings");
      browser.evaluate(
          "addEventListener('copy', e => window.copied = e.clipboardData.getData('text/plain'))");
      browser.click(".finding .stack[open] .copy");
      assertThat(browser.evaluate("window.copied"))
          .startsWith("\tat programs.page.EveryFinding.transfer(");
      opensAClosedStack();

      child.runTo("released");
      eventually(() -> browser.click(".past > summary"));
      assertThat(browser.texts(".past .message"))
          .singleElement()
          .asString()
          .contains("was held", "last seen at");
      assertThat(browser.texts(".past .when")).singleElement().asString().startsWith("ended");
      browser.fitsEveryScreen("ended");
      findsItsWayOnAPhone(url);
      assertThat(browser.errors()).isEmpty();
    }
    browser.evaluate("scrollTo(0, document.body.scrollHeight)");
    eventually(() -> assertThat(browser.shows("#trouble .notice")).isTrue());
    assertThat(browser.texts("#detail h3, .times"))
        .isNotEmpty()
        .noneMatch(text -> text.contains("now"));
    browser.fitsEveryScreen("offline");
  }

  private void opensAClosedStack() throws Exception {
    String stack = "document.querySelector('.finding .stack:not([open])')";
    assertThat(browser.evaluate("(window.opened = " + stack + ").textContent"))
        .as("its frames, for the browser's search")
        .contains("programs.page.EveryFinding");
    browser.click(".finding .stack:not([open]) > summary");
    String frames = "window.opened.querySelector('ol')?.textContent";
    eventually(() -> assertThat(browser.evaluate(frames)).contains("programs.page.EveryFinding"));
    String before = browser.texts("#jvm").get(0);
    eventually(() -> assertThat(browser.texts("#jvm")).doesNotContain(before));
    assertThat(browser.evaluate(frames)).contains("programs.page.EveryFinding");
  }

  private void findsItsWayOnAPhone(String url) throws Exception {
    browser.emulate(390, 800, "light");
    browser.open("about:blank");
    browser.open(url + SLOW);
    eventually(() -> assertThat(browser.shows("#detail h2")).as("a shared lock").isTrue());

    browser.click("#locks a");
    assertThat(browser.shows("#detail h2")).isTrue();
    browser.evaluate("history.back()");
    eventually(() -> assertThat(browser.shows("#locks a")).as("the list, after Back").isTrue());

    browser.click("#filter");
    browser.type("leaky");
    browser.open("about:blank");
    eventually(() -> assertThat(browser.texts("#locks")).isEmpty());
    browser.evaluate("history.back()");
    eventually(() -> assertThat(browser.texts("#locks a")).containsExactly("EveryFinding.LEAKY"));
  }

  @Test
  void aRestartWithANewTokenAsksForItAndNamesTheMissingLock() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "first");
    int port = Launch.freePort();
    String options = "port=" + port + ",token-file=" + token;
    Loopback agent = new Loopback(port);
    try (Child child =
        Launch.of(EveryFinding.class).libraryOf(programs.Stage.class).options(options).start()) {
      child.runTo("faulty");
      eventually(() -> agent.send("GET", "/metrics"));
      browser.open("http://anyone:first@127.0.0.1:" + port + "/" + SLOW);
      eventually(PATIENCE, () -> assertThat(browser.texts("#detail bdi")).contains("batch"));
    }
    Files.writeString(token, "second");
    try (Child child = Launch.of(MarkupNames.class).options(options).start()) {
      eventually(
          PATIENCE,
          () -> assertThat(browser.texts("#status")).as(child.stderr()).containsExactly("Locked"));
      assertThat(browser.texts("#trouble"))
          .singleElement()
          .asString()
          .contains("token")
          .doesNotContain("ended");
      browser.fitsEveryScreen("token");

      browser.click("#secret");
      browser.type("second");
      browser.click("#token button");

      eventually(() -> assertThat(browser.texts("#status")).containsExactly("Live"));
      assertThat(browser.texts("#restart")).singleElement().asString().contains("restarted");
      assertThat(browser.texts("#detail"))
          .singleElement()
          .asString()
          .contains("no lock named", "SLOW");
      browser.fitsEveryScreen("restart");
    }
  }

  @Test
  void thePageWorksFromTheSecretUrlAndOutlastsARestartForTheJvmsUser() throws Exception {
    int port = Launch.freePort();
    Launch launch = Launch.of(MarkupNames.class).options("port=" + port);
    try (Child child = launch.start()) {
      eventually(PATIENCE, () -> assertThat(child.stderr()).contains("live page"));
      String url =
          Stream.of(Cli.run("list").succeeded().split("\\s+", -1))
              .filter(word -> word.matches("http://127.0.0.1:" + port + "/\\w{32}/"))
              .findFirst()
              .orElseThrow();
      browser.open(url);
      eventually(
          PATIENCE,
          () -> assertThat(browser.texts("#detail bdi")).containsExactly(MarkupNames.THREAD));
      assertThat(browser.errors()).isEmpty();
      assertThat(
              browser.evaluate(
                  "performance.getEntriesByType('resource').map((one) => one.name).filter((name) => !name.startsWith(location.origin + location.pathname)).length"))
          .isEqualTo("0");
    }
    try (Child child = launch.start()) {
      eventually(
          PATIENCE, () -> assertThat(browser.texts("#restart p")).as(child.stderr()).hasSize(1));
    }
    try (Child child = launch.options("port=" + port + ",token-file=absent").start()) {
      eventually(
          PATIENCE,
          () -> assertThat(browser.texts("#status")).as(child.stderr()).containsExactly("Locked"));
      assertThat(browser.texts("#trouble"))
          .singleElement()
          .asString()
          .contains("token-file")
          .doesNotContain("ended");
    }
  }

  @Test
  void typesAndKindsOfALaterReleaseAreShownAsText() throws Exception {
    String later =
        StoredReport.text("rich.json")
            .replace("lock_order", "Starved<b>")
            .replace("semaphore", "latch")
            .replace("class_init", "barrier")
            .replace("executor", "phaser");

    browser.open(StoredReport.page(later, folder));

    eventually(() -> assertThat(browser.texts(".finding h3")).contains("Starved<b>", "Deadlock"));
    assertThat(browser.texts(".finding summary")).contains("Stack 1", "Where others waited");
    assertThat(browser.texts("body").get(0))
        .contains("Candidate call", "Candidate acquire", "latch", "barrier", "write lock, phaser");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void aSavedPageKeepsMarkupAsTextAndNeedsNoPort() throws Exception {
    Path page = folder.resolve("incident.html");
    try (Child child = Launch.of(MarkupNames.class).options("port=off").start()) {
      eventually(() -> Cli.run("report", child.pid(), "--html", page).succeeded());
    }

    browser.open(page.toUri().toString());

    eventually(() -> assertThat(browser.texts("#detail bdi")).containsExactly(MarkupNames.THREAD));
    assertThat(browser.errors()).isEmpty();
  }
}
