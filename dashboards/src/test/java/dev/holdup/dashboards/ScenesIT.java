package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The sample's scenes as an operator sees them, through a real Prometheus with the shipped rules.
 *
 * <p>One sample and one Prometheus serve the whole class, in order: the correct scenes while
 * nothing has gone wrong yet, then the faulty ones, then the checks on what was collected.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ScenesIT {
  private static final String SHOP = "sample.shop.";
  private static final String FIRED = "count by (alertname, lock) (ALERTS{alertstate='firing'%s})";
  private static final Duration PACE = Duration.ofMillis(700);
  private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");

  @TempDir static Path folder;
  @AutoClose static Sample sample;
  @AutoClose static Prometheus prometheus;

  @BeforeAll
  static void start() throws Exception {
    // The sample's honest holds last up to two seconds, and longer on a busy machine.
    sample = Sample.start("leak=5s");
    prometheus = Prometheus.spedUp(folder, sample.jvm().port());
    prometheus.awaitFirstScrape();
  }

  /** Each runs for longer than the delay of any alert on a lock, and together than all delays. */
  @Order(1)
  @ParameterizedTest(name = "{0}")
  @CsvSource({"healthy, PaymentClient.paymentBulkhead", "export, InvoiceExporter.invoiceQuota"})
  void correctSceneFiresNothing(String scene, String lock) throws Exception {
    sample.play(scene, PACE);
    Thread.sleep(Duration.ofMinutes(12).dividedBy(Prometheus.SPEED).toMillis());

    eventually(() -> assertThat(prometheus.scrapeError()).isEmpty());
    assertThat(prometheus.ever("holdup_acquisitions_total{lock='" + SHOP + lock + "'} > 10"))
        .as("the scene's traffic")
        .isNotEmpty();
    assertThat(prometheus.ever(FIRED.formatted(""))).isEmpty();
  }

  @Order(2)
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          no-bulkhead,   RequestThreadsExhausted,      tomcat:,                         Gateway.call
          queue,         BulkheadSaturated,            StockClient.warehouseSlots,      StockClient.
          bulkhead,      BulkheadRefusing,             PaymentClient.paymentBulkhead,   PaymentClient.
          over-release,  PermitsAboveLimit,            ShippingClient.shippingBulkhead, ShippingClient.quote
          leak,          PermitLeak PermitsRunningOut AllAttemptsFailing, TaxClient.taxBulkhead, TaxClient.rate
          connection-leak, PermitLeak,                 hikari:coupons,                  Coupons.discount
          export-leak,   PermitLeakRefusingCallers,    OrderExporter.orderQuota,        OrderExporter.start
          lock,          HeavyContention,              ExchangeRates.ratesLock,         ExchangeRates.
          synchronized,  HeavyContention,              PriceList,                       PriceList.
          deadlock,      Deadlock,                     Ledger$Account.balanceLock,      Ledger.transfer
          """)
  void faultySceneFiresItsAlertsAndNamesTheCode(
      String scene, String alerts, String lock, String site) throws Exception {
    String name = lock.contains(":") ? lock : SHOP + lock;
    sample.play(scene, PACE);
    for (String alert : alerts.split(" ", -1)) {
      eventually(
          Duration.ofSeconds(75),
          () ->
              assertThat(prometheus.firing())
                  .filteredOn(one -> label(one, "alertname").equals("Holdup" + alert))
                  .filteredOn(one -> label(one, "lock").startsWith(name))
                  .map(one -> text(one.getAsJsonObject("annotations"), "description"))
                  .as("Holdup%s on %s", alert, lock)
                  .anySatisfy(text -> assertThat(text).contains(name, SHOP + site)));
    }
  }

  @Order(3)
  @Test
  void onlyLeaksAndTheDeadlockPaged() throws Exception {
    // The last alert to fire reaches the ALERTS series a moment after the API.
    eventually(
        () ->
            assertThat(prometheus.ever(FIRED.formatted(", severity='critical'")))
                .map(labels -> text(labels, "lock"))
                .containsOnly(
                    SHOP + "TaxClient.taxBulkhead",
                    "hikari:coupons",
                    SHOP + "OrderExporter.orderQuota",
                    SHOP + "Ledger$Account.balanceLock"));
  }

  @Order(3)
  @Test
  void theQueueWasAnIncidentThatNamedItsRoot() throws Exception {
    assertThat(prometheus.ever("ALERTS{alertname='HoldupStalled', alertstate='firing'}"))
        .map(labels -> text(labels, "root"))
        .contains(SHOP + "Gateway.call");
  }

  /** The shipped routing inhibits an incident by this match. */
  @Order(3)
  @ParameterizedTest
  @CsvSource({"HoldupDeadlock", "HoldupPermitLeak"})
  void aPageHasTheSiteOfItsIncident(String page) throws Exception {
    String both = "ALERTS{alertname='%s'} and on (site) ALERTS{alertname='HoldupStalled'}";
    eventually(() -> assertThat(prometheus.ever(both.formatted(page))).isNotEmpty());
  }

  @Order(3)
  @Test
  void theLeakPagedWhilePermitsWereLeft() throws Exception {
    assertThat(
            prometheus.ever(
                "holdup_permits_available > 0 and on (lock)"
                    + " ALERTS{alertname='HoldupPermitLeak', alertstate='firing'}"))
        .isNotEmpty();
  }

  @Order(3)
  @Test
  void everyRuleEvaluatesAndReadsSeriesThatTheAgentExports() throws Exception {
    assertThat(new Scrape(prometheus.metrics()).lines("prometheus_rule_evaluation_failures_total"))
        .singleElement()
        .asString()
        .endsWith(" 0");
    for (JsonObject rule : Shipped.rules("expr")) {
      for (String series : Shipped.seriesIn(text(rule, "expr"))) {
        if (!series.contains(":")) {
          assertThat(prometheus.ever(series)).as(series).isNotEmpty();
        }
      }
    }
  }

  @Order(3)
  @Test
  void promtoolAcceptsTheScrape() throws Exception {
    Scrape scrape = sample.jvm().metrics();
    Run.withInput(scrape.text(), "promtool", "check", "metrics").assertSuccess();
    assertThat(scrape.seriesCount()).isGreaterThan(100);
  }

  /** Every query of every panel and annotation, and what each variable's query asks for. */
  static List<String> dashboardQueries() throws IOException {
    List<String> queries = new ArrayList<>();
    for (Path file : Shipped.dashboards()) {
      JsonObject dashboard = Shipped.json(file);
      queries.addAll(Shipped.queries(dashboard));
      for (JsonObject variable : objects(dashboard, "templating", "list")) {
        if (text(variable, "type").equals("query")) {
          Matcher query = LABEL_VALUES.matcher(text(variable, "query"));
          assertThat(query.matches()).as("%s lists a label's values", variable).isTrue();
          // A vector with no labels removes the group of the series that lack the label.
          queries.add(query.replaceFirst("count by ($2) ($1) unless on ($2) vector(0)"));
        }
      }
    }
    return queries;
  }

  @Order(3)
  @ParameterizedTest
  @MethodSource("dashboardQueries")
  void dashboardQueryReturnsData(String query) throws Exception {
    // Without its fallback, which would return data whatever the query read.
    assertThat(prometheus.ever(interpolate(query).replace(" or vector(0)", ""))).isNotEmpty();
  }

  @Order(3)
  @Test
  void heatmapsHaveExemplarsWithTraceIds() throws Exception {
    List<JsonObject> heatmaps =
        objects(Shipped.json(Path.of("grafana/holdup-lock.json")), "panels", "targets").stream()
            .filter(target -> target.has("exemplar"))
            .toList();
    assertThat(heatmaps).hasSize(2);
    for (JsonObject target : heatmaps) {
      String query = text(target, "expr").replace("$chosen_lock", SHOP + "ExchangeRates.ratesLock");
      assertThat(prometheus.exemplars(interpolate(query)))
          .as(query)
          .isNotEmpty()
          .allSatisfy(exemplar -> assertThat(label(exemplar, "trace_id")).matches("[0-9a-f]{32}"));
    }
  }

  /** Fills in the variables as Grafana would, with the leaking bulkhead and otherwise All. */
  private static String interpolate(String query) {
    return query
        .replaceAll("=~\"\\$\\w+\"", "=~\".*\"")
        .replace("$chosen_lock", SHOP + "TaxClient.taxBulkhead")
        .replace("$__rate_interval", Prometheus.scaled(Duration.ofMinutes(2)))
        .replace("$__interval", Prometheus.scaled(Duration.ofMinutes(1)))
        .replace("$__range", prometheus.age().toSeconds() + "s");
  }

  private static String label(JsonObject owner, String name) {
    JsonObject labels = owner.getAsJsonObject("labels");
    return labels.has(name) ? text(labels, name) : "";
  }
}
