package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.page.MarkupNames;

/** The live page in a real browser. It leaves screenshots in target/screenshots. */
class LivePageIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;
  private Browser browser;

  @BeforeEach
  void startBrowser() throws Exception {
    browser = new Browser(folder);
  }

  @AfterEach
  void endBrowser() {
    browser.close();
  }

  @Test
  void showsTheSamplesLeakAndDeadlock() throws Exception {
    try (Sample sample = Sample.start("leak=5s")) {
      String url = "http://127.0.0.1:" + sample.jvm().port() + "/";
      sample.play("leak", Duration.ofMillis(500));
      browser.open(url);
      showsTheLeak(sample);
      worksByKeyboard();

      sample.play("deadlock", Duration.ofMillis(100));
      eventually(
          PATIENCE,
          () -> assertThat(browser.texts(".cycle .arrow")).contains("waits for", "held by"));
      browser.click(".finding:has(.cycle) .title a");
      assertThat(browser.texts(".cycle .lock"))
          .hasSameSizeAs(browser.texts(".cycle .thread"))
          .allMatch(lock -> lock.endsWith("balanceLock"));
      assertThat(browser.texts(".cycle b")).containsExactly(" #1", " #2");
      eventually(
          () ->
              assertThat(browser.texts("[data-key='Waiting time per second'] b"))
                  .containsExactly("2\u00a0s"));
      browser.fitsEveryScreen("deadlock");

      assertThat(browser.errors()).isEmpty();
      assertThat(browser.requests())
          .contains(url + "api/report")
          .allMatch(request -> request.startsWith(url));
    }
  }

  private void showsTheLeak(Sample sample) throws Exception {
    eventually(
        PATIENCE,
        () -> assertThat(browser.texts(".finding.confirmed h3")).containsExactly("Permit leak"));
    String site = sample.jvm().active("permit_leak").get(0).get("site").getAsString();
    assertThat(site).startsWith("sample.shop.TaxClient.rate(TaxClient.java:");
    assertThat(browser.texts(".confirmed .site, .confirmed mark")).containsExactly(site, site);
    assertThat(browser.texts("#detail h2 code"))
        .containsExactly("sample.shop.TaxClient.taxBulkhead");
    assertThat(browser.texts("#detail [data-key=Holding] code")).contains(site);
    assertThat(
            Integer.parseInt(
                browser.evaluate(
                    "document.querySelector('[data-key=Permits] .main polyline').points.length")))
        .isGreaterThan(1);
    browser.fitsEveryScreen("leak");
  }

  private void worksByKeyboard() throws Exception {
    browser.activateByKeyboard(".confirmed .stack > summary");
    String before = browser.texts("#jvm").get(0);
    eventually(() -> assertThat(browser.texts("#jvm")).doesNotContain(before));
    assertThat(browser.texts(".confirmed mark")).as("a closed stack after a refresh").isEmpty();
    assertThat(browser.texts(":focus")).containsExactly("Stack");

    browser.activateByKeyboard("#filter");
    browser.type("PAYMENT");
    assertThat(browser.texts("#locks a")).containsExactly("PaymentClient.paymentBulkhead");
    browser.activateByKeyboard("#locks a");
    eventually(
        () ->
            assertThat(browser.texts("#detail:focus h2 code"))
                .containsExactly("sample.shop.PaymentClient.paymentBulkhead"));

    browser.activateByKeyboard("#pause");
    assertThat(browser.texts("#status")).containsExactly("Paused");
    browser.activateByKeyboard("#pause");
    eventually(() -> assertThat(browser.texts("#status")).containsExactly("Live"));
  }

  @Test
  void behindATokenMarkupStaysTextAndOutlivesTheJvm() throws Exception {
    Path token = Files.writeString(folder.resolve("token"), "s3cret\n");
    try (Child child = Launch.of(MarkupNames.class).options("token-file=" + token).start()) {
      eventually(PATIENCE, child::metrics);
      browser.open("http://anyone:s3cret@127.0.0.1:" + child.port() + "/");
      eventually(
          PATIENCE,
          () -> assertThat(browser.texts("#detail bdi")).containsExactly(MarkupNames.THREAD));
      assertThat(browser.evaluate("document.querySelectorAll('main :is(script, img)').length"))
          .isEqualTo("0");
      assertThat(browser.errors()).isEmpty();
    }
    eventually(() -> assertThat(browser.texts("#status")).containsExactly("Offline"));
    assertThat(browser.texts("#detail bdi")).containsExactly(MarkupNames.THREAD);
  }

  @Test
  void saysWhatToDoWhenThereIsNothingToShow() throws Exception {
    try (Child child = Launch.of(MarkupNames.class).options("kinds=lock").start()) {
      eventually(PATIENCE, child::metrics);
      browser.open("http://127.0.0.1:" + child.port() + "/");
      eventually(
          PATIENCE,
          () ->
              assertThat(browser.texts(".card strong"))
                  .containsExactly("Nothing found", "No lock has made a thread wait yet"));
      assertThat(browser.texts("#findings .notice"))
          .singleElement()
          .asString()
          .contains("Not watched", "semaphore", "executor");
      browser.fitsEveryScreen("empty");
      assertThat(browser.errors()).isEmpty();
    }
  }
}
