package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the top of the page says as the sample goes from one scene to the next. */
class PageLeadsWithNowIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration PACE = Duration.ofSeconds(1);

  @TempDir Path folder;
  @AutoClose Browser browser;

  @BeforeEach
  void startBrowser() throws Exception {
    browser = new Browser(folder);
  }

  @Test
  void eachSceneTakesTheTopOfThePage() throws Exception {
    try (Sample sample = Sample.start("")) {
      browser.emulate(1360, 1000, "light");
      browser.open("http://127.0.0.1:" + sample.jvm().port() + "/");
      for (String[] scene :
          new String[][] {
            {"lock", "ExchangeRates.ratesLock"},
            {"synchronized", "PriceList"},
            {"bulkhead", "PaymentClient.paymentBulkhead"},
            {"chain", "hikari:quotes"}
          }) {
        sample.play(scene[0], PACE);
        eventually(PATIENCE, () -> leadsWith(scene[1]));
      }
      eventually(
          () ->
              assertThat(browser.texts(".stall .link"))
                  .hasSize(4)
                  .last()
                  .asString()
                  .contains("waiting for an HTTP reply", "Gateway.call"));
      browser.fitsEveryScreen("chain");
      theProfileCanBeWidened();
      aSavedPageShowsTheSame(sample);
      browser.open("http://127.0.0.1:" + sample.jvm().port() + "/");
      aFullQuotaIsFirstAndItsRefusalsShowOnAPhone(sample);
      assertThat(browser.errors()).isEmpty();
    }
  }

  private void leadsWith(String lock) throws Exception {
    assertThat(browser.texts(".stall .link a")).first().isEqualTo(lock);
    assertThat(browser.texts("#locks a")).first().isEqualTo(lock);
    assertThat(browser.texts("#detail h2 code")).singleElement().asString().endsWith(lock);
    assertThat(browser.evaluate("decodeURIComponent(location.hash)")).endsWith(lock);
    assertThat(browser.evaluate("document.title")).contains("Stall");
    assertThat(browser.texts(".clear")).isEmpty();
  }

  private void theProfileCanBeWidened() throws Exception {
    browser.click("[data-view=holders]");
    eventually(
        () ->
            assertThat(browser.texts(".flames .frame text"))
                .anyMatch(text -> text.startsWith("Quotes.quote")));
    browser.fitsEveryScreen("profile");
    browser.click(".flames .lock");
    assertThat(browser.texts(".flames .lock")).hasSize(1);
  }

  private void aSavedPageShowsTheSame(Sample sample) throws Exception {
    // The pool is as young as its scene, and a line takes two of the agent's samples, 5 s apart.
    eventually(
        () ->
            assertThat(sample.jvm().get("/page/history").split("\"hikari:quotes\"", -1))
                .hasSizeGreaterThan(2));
    Path page = folder.resolve("incident.html");
    Cli.run("report", sample.jvm().pid(), "--html", page).succeeded();
    browser.open(page.toUri().toString());
    eventually(() -> assertThat(browser.texts("#status")).containsExactly("Saved"));
    browser.requests().clear();

    assertThat(browser.texts(".stall .link a")).first().isEqualTo("hikari:quotes");
    assertThat(browser.evaluate("document.querySelector('.chart polyline').points.length > 1"))
        .isEqualTo("true");
    assertThat(browser.texts("main").get(0)).doesNotContainPattern("\\bnow\\b");
    browser.fitsEveryScreen("saved");
    theProfileCanBeWidened();
    assertThat(browser.requests()).allMatch(request -> request.startsWith("data:"));
  }

  private void aFullQuotaIsFirstAndItsRefusalsShowOnAPhone(Sample sample) throws Exception {
    sample.play("export", PACE);
    ExecutorService clients = Executors.newCachedThreadPool();
    try {
      for (int i = 0; i < 16; i++) {
        clients.execute(() -> keepExporting(sample));
      }
      theQuotaLeads();
    } finally {
      clients.shutdownNow();
    }
  }

  private static void keepExporting(Sample sample) {
    while (!Thread.currentThread().isInterrupted()) {
      try {
        Thread.sleep(20);
        sample.service().send("POST", "/exports/invoices");
      } catch (IOException | AssertionError refused) {
        // That is what the other clients are there for.
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void theQuotaLeads() throws Exception {
    eventually(PATIENCE, () -> leadsWith("InvoiceExporter.invoiceQuota"));
    browser.emulate(390, 800, "light");
    eventually(
        () -> assertThat(browser.texts("#locks .chosen .alarm")).contains("8\u00a0/\u00a08"));
    assertThat(browser.texts("#locks .chosen .narrow"))
        .singleElement()
        .asString()
        .endsWith("refused");
    assertThat(browser.texts("#detail dt")).contains("Rejected");
    browser.fitsEveryScreen("quota");
  }
}
