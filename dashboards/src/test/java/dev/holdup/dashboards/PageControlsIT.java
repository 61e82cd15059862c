package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.page.EveryFinding;
import programs.page.MarkupNames;
import programs.page.Queueing;

/** The page's buttons, form and keys, and what it says when it is not live. */
class PageControlsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;
  @AutoClose Browser browser;

  @BeforeEach
  void startBrowser() throws Exception {
    browser = new Browser(folder);
  }

  private Child openOnAQueue() throws Exception {
    Child child = Launch.of(Queueing.class).libraryOf(programs.Stage.class).start();
    child.runTo("queued");
    eventually(
        PATIENCE, () -> assertThat(child.get("/api/profile?view=holders")).contains(".hold"));
    browser.emulate(1360, 400, "light");
    browser.open("http://127.0.0.1:" + child.port() + "/");
    eventually(() -> assertThat(frames()).contains("Queueing.serve"));
    return child;
  }

  private String frames() throws Exception {
    return String.join("\n", browser.texts(".flames text"));
  }

  private void says(String status) throws Exception {
    eventually(PATIENCE, () -> assertThat(browser.texts("#status")).containsExactly(status));
  }

  private String trouble() throws Exception {
    return String.join("\n", browser.texts("#trouble .notice"));
  }

  @Test
  void pauseFreezesTheProfileWithTheRest() throws Exception {
    try (Child child = openOnAQueue()) {
      List<String> first = browser.texts(".flames .all");
      for (int refreshes = 0; refreshes < 2; refreshes++) {
        List<String> before = browser.texts("#jvm");
        eventually(() -> assertThat(browser.texts("#jvm")).isNotEqualTo(before));
      }
      browser.click("#pause");
      eventually(
          () -> assertThat(browser.texts(".flames .all")).as(child.stderr()).isNotEqualTo(first));
      assertThat(browser.texts("#profile h2").get(0)).contains("until");
      browser.requests().clear();

      browser.click("[data-view=holders]");

      assertThat(frames()).contains("Queueing.hold");
      assertThat(browser.texts(".flames .doing text")).anyMatch(text -> text.startsWith("[wait"));
      assertThat(browser.texts("#reset")).isEmpty();
      assertThat(browser.requests()).noneMatch(request -> request.contains("api/profile"));
    }
  }

  @Test
  void aStoppedJvmLeavesBothViewsOfItsProfileAndANoticeThatPauseKeeps() throws Exception {
    openOnAQueue().close();
    says("Offline");

    browser.click("[data-view=holders]");
    browser.click(".flames .lock");

    assertThat(frames()).contains("Queueing.hold").doesNotContain("Queueing.serve");
    assertThat(browser.texts("#profile h2").get(0)).contains("until");

    for (String status : List.of("Paused", "Offline")) {
      browser.click("#pause");
      assertThat(trouble()).contains("may have ended");
      says(status);
    }
  }

  @Test
  void anAgentThatRefusesIsNotCalledEnded() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "right");
    int port = Launch.freePort();
    Launch launch = Launch.of(MarkupNames.class);
    try (Child child = launch.options("port=" + port).start()) {
      eventually(PATIENCE, () -> assertThat(child.stderr()).contains("live page"));
      // The JVM's user may come with the secret of an earlier run.
      browser.open("http://127.0.0.1:" + port + "/" + "0".repeat(32) + "/");
      says("Live");
    }
    try (Child child = launch.options("port=" + port + ",token-file=" + token).start()) {
      says("Locked");
      assertThat(trouble()).as(child.stderr()).doesNotContain("refused");
      unlock("wrong");
      eventually(() -> assertThat(trouble()).contains("refused that token"));
      browser.click("#pause");
      unlock("right");
      says("Live");

      browser.click("#restart button");
      assertThat(browser.texts("#restart .notice")).isEmpty();
    }
    try (Child child = launch.options("port=" + port + ",token-file=" + folder).start()) {
      says("Locked");
      assertThat(trouble()).as(child.stderr()).contains("token-file").doesNotContain("ended");
    }
    browser.evaluate("window.fetch = async () => new Response('Out of memory.', {status: 500})");
    eventually(
        () -> assertThat(trouble()).contains("500", "Out of memory.").doesNotContain("ended"));
  }

  private void unlock(String token) throws Exception {
    browser.click("#secret");
    browser.type(token);
    browser.click("#token button");
  }

  @Test
  void aDeadlockIsNamedInTheTitleAndOnItsStall() throws Exception {
    try (Child child = Launch.of(EveryFinding.class).libraryOf(programs.Stage.class).start()) {
      child.runTo("faulty");
      browser.open("http://127.0.0.1:" + child.port() + "/");
      eventually(
          PATIENCE,
          () ->
              assertThat(browser.texts(".stall > .title h3"))
                  .containsExactly("Deadlock: 2 waiting", "1 waiting"));
      assertThat(browser.evaluate("document.title")).contains("Deadlock: 2 waiting");
    }
  }

  private void openSaved(int width) throws Exception {
    browser.emulate(width, 500, "light");
    browser.open(StoredReport.page(StoredReport.text("rich.json"), folder));
    says("Saved");
  }

  @Test
  void theFocusNeverHidesUnderTheHeader() throws Exception {
    openSaved(360);
    browser.evaluate("[...document.querySelectorAll('#locks a')].at(-1).focus()");
    for (int presses = 0; presses < 25; presses++) {
      browser.shiftTab();
      assertThat(browser.showsBelowHeader(":focus")).as("%s", browser.texts(":focus")).isTrue();
    }
  }

  @Test
  void copiedPassesInASavedPage() throws Exception {
    openSaved(1360);
    browser.evaluate(
        "addEventListener('copy', e => window.said = document.activeElement.textContent)");
    browser.click(".stack[open] .copy");
    assertThat(browser.evaluate("window.said")).isEqualTo("Copied");
    eventually(() -> assertThat(browser.texts(".copy")).containsOnly("Copy"));
  }

  @Test
  void theFiltersPlaceholderFitsOnAPhone() throws Exception {
    openSaved(320);
    browser.click("#filter");
    browser.type(browser.evaluate("document.activeElement.placeholder"));
    assertThat(
            browser.evaluate("(box => box.scrollWidth - box.clientWidth)(document.activeElement)"))
        .isEqualTo("0");
  }
}
