package sample.tour;

import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static sample.tour.RefusedTrace.attribute;
import static sample.tour.RefusedTrace.hex;

import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sample.RunningSample;
import sample.load.Caller;
import sample.load.Replies;
import sample.scene.Scene;

/** Every scene under the packaged agent, in one JVM that is started as the tour starts it. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ScenesIT {
  private static final String USED = "holdup_permits_used";

  @TempDir static Path folder;
  private static Path log;
  private static TraceReceiver traces;
  private static SampleProcess process;
  private static Remote remote;

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Page page =
      new Page(new PrintStream(printed, true, UTF_8), Path.of("src/main/java"));

  @BeforeAll
  static void start() throws Exception {
    log = folder.resolve("sample.log");
    traces = new TraceReceiver();
    process =
        new SampleProcess(
            Launch.AGENT, RunningSample.JAR, 0, traces.url(), log, "--logging.level.sample=debug");
    remote = process.awaitReady();
  }

  @AfterAll
  static void stop() {
    process.close();
    traces.close();
  }

  @AfterEach
  void theScrapeIsSmallAndThePageIsNarrow() throws Exception {
    assertThat(new Scrape(remote.metrics().text()).seriesCount()).isLessThan(2000);
    assertThat(printed.toString(UTF_8).lines()).allMatch(line -> line.length() <= Page.WIDTH);
  }

  /** First, so that the scenes that are timed meet a JVM that has loaded its classes. */
  @Test
  @Order(1)
  void healthyRefusesNobody() throws Exception {
    assertThat(new Tour(page, traces, remote).show(List.of(Scene.HEALTHY)))
        .as(() -> printed.toString(UTF_8))
        .isTrue();
    assertThat(remote.soFar().replies()).extracting(Replies::status).containsOnly(200);
    assertThat(remote.findings()).isEmpty();
    assertThat(printed.toString(UTF_8)).contains("No incident.");
  }

  @Test
  @Order(2)
  @Tag("full")
  void theTourEndsWithItsIncidents() throws Exception {
    assertThat(new Tour(page, traces, remote).show(List.of(Scene.QUEUE)))
        .as(() -> printed.toString(UTF_8))
        .isTrue();
    assertThat(printed.toString(UTF_8))
        .containsSubsequence(
            "== Incidents",
            "at sample.shop.StockClient.warehouseSlots",
            "Root: sample.shop.Gateway.call",
            "Suffered: ",
            "sample.shop.CatalogController.stock",
            "Cause: ")
        .doesNotContain("s so far, up to");
  }

  @Test
  @Tag("full")
  void withNoBulkheadEveryThreadIsStuck() throws Exception {
    Visit visit = visit(Scene.NO_BULKHEAD);
    assertThat(visit.clients().busyThreads()).isEqualTo(200);
    assertThat(visit.clients().upstreamCalls()).isGreaterThan(150);
    assertThat(visit.last("holdup_permits_limit")).isEqualTo(200);
    assertThat(visit.increase(Rows.IN_GATEWAY)).isPositive();
    assertThat(visitors(visit).slowestMillis()).isGreaterThan(200);
  }

  @Test
  @Tag("full")
  void aPlainAcquireQueuesEveryOtherThread() throws Exception {
    Visit visit = visit(Scene.QUEUE);
    assertThat(visit.clients().upstreamCalls()).isEqualTo(20);
    assertThat(visit.peak(USED)).isEqualTo(20);
    assertThat(visit.peak(Rows.WAITERS)).isEqualTo(180);
    assertThat(visitors(visit).slowestMillis()).isGreaterThan(200);
  }

  @Test
  void theBulkheadRefusesAndTheWaitShowsInTheRequestsTrace() throws Exception {
    traces.clear();
    Visit visit = visit(Scene.BULKHEAD);
    assertThat(visit.clients().upstreamCalls()).isEqualTo(20);
    assertThat(visit.peak(USED)).isEqualTo(20);
    Replies refused = replies(visit, "POST /payments", 503);
    assertThat(refused.meanMillis()).isGreaterThan(100);
    assertThat(visitors(visit).meanMillis()).isLessThan(refused.meanMillis());

    RefusedTrace trace =
        traces.refusedAt(visit.script().lock(), Duration.ofSeconds(20)).orElseThrow();
    page.trace(trace);
    Span request = trace.request();
    Span wait = trace.waiting();
    assertThat(request.getKind()).isEqualTo(Span.SpanKind.SPAN_KIND_SERVER);
    assertThat(attribute(request, "status")).isEqualTo("503");
    assertThat(wait.getEndTimeUnixNano() - wait.getStartTimeUnixNano())
        .isBetween(99_000_000L, request.getEndTimeUnixNano() - request.getStartTimeUnixNano());
    assertThat(attribute(wait, "holdup.holder.site")).startsWith("sample.shop.PaymentClient.");
    // Logged after the wait, on its thread: the ids are still those of the shop's own span.
    String ids = "[" + hex(request.getTraceId()) + "-" + hex(request.getSpanId()) + "]";
    assertThat(Files.readAllLines(log))
        .filteredOn(line -> line.contains(ids))
        .singleElement()
        .asString()
        .endsWith("503: Too many payments at once");
  }

  @Test
  @Tag("full")
  void aReleaseAfterARefusalIsBlamed() throws Exception {
    Visit visit = visit(Scene.OVER_RELEASE, "unmatched_release");
    assertThat(visit.peak("holdup_permits_excess")).isPositive();
    assertThat(visit.findings().get(0).confidence()).isEqualTo("confirmed");
    assertThat(printed.toString(UTF_8)).contains("| shippingBulkhead.release(); // BUG");
    assertReset(visit, "GET /shipping", 20);
  }

  @Test
  @Tag("full")
  void aSkippedReleaseIsBlamedOnItsAcquire() throws Exception {
    Visit visit = visit(Scene.LEAK, "permit_leak");
    assertThat(visit.last("holdup_permits_available")).isZero();
    assertThat(visit.clients().count(503)).isPositive();
    assertThat(printed.toString(UTF_8)).contains("| if (!taxBulkhead.tryAcquire(");
    assertReset(visit, "GET /tax?country=NL", 20);
  }

  @Test
  @Tag("full")
  void aSkippedCloseIsBlamedOnItsBorrow() throws Exception {
    traces.clear();
    Visit visit = visit(Scene.CONNECTION_LEAK, "permit_leak");
    Span wait = traces.refusedAt("hikari:coupons", Duration.ofSeconds(20)).orElseThrow().waiting();

    assertThat(visit.clients().count(404)).isEqualTo(10);
    assertThat(attribute(wait, "holdup.holder.site")).startsWith("sample.shop.Coupons.discount");
    assertThat(printed.toString(UTF_8))
        .contains("| Connection connection = pool.getConnection(); // BUG");
    assertReset(visit, "GET /coupons?code=WELCOME", 10);
  }

  @Test
  @Tag("full")
  void aCancelledExportReturnsItsQuota() throws Exception {
    Visit visit = visit(Scene.EXPORT);
    assertThat(visit.clients().count(504)).isGreaterThan(8);
    assertReset(visit, "POST /exports/invoices", 8);
  }

  @Test
  @Tag("full")
  void aCancelledExportThatSkipsItsReleaseLosesTheQuota() throws Exception {
    Visit visit = visit(Scene.EXPORT_LEAK, "permit_leak");
    assertThat(visit.clients().count(504)).isEqualTo(8);
    assertThat(visit.findings().get(0).confidence()).isEqualTo("suspected");
    assertThat(printed.toString(UTF_8)).contains("| if (!orderQuota.tryAcquire())");
    assertReset(visit, "POST /exports/orders", 8);
  }

  @ParameterizedTest
  @CsvSource({"LOCK, ExchangeRates.refresh", "SYNCHRONIZED, PriceList.reload"})
  @Tag("full")
  void aLockAcrossTheCallIsBlamedForTheWaiting(Scene scene, String holder) throws Exception {
    Visit visit = visit(scene);
    double waited = visit.increase("holdup_wait_duration_seconds_sum");
    assertThat(visit.clients().upstreamCalls()).isEqualTo(1);
    assertThat(visit.peak(Rows.WAITERS)).isBetween(2.0, 8.0);
    assertThat(waited).isGreaterThan(visit.increase("holdup_hold_duration_seconds_sum"));
    assertThat(
            visit.increase(
                "holdup_wait_blamed_seconds_total{holder=\"sample.shop." + holder + "\"}"))
        .isCloseTo(waited, within(waited / 4));
  }

  @Test
  @Tag("full")
  void aStallLeadsFromThePoolToTheUpstream() throws Exception {
    Stall stall = visit(Scene.CHAIN).stall().orElseThrow();

    assertThat(stall.chain())
        .extracting(Stall.Link::lock)
        .containsExactly("hikari:quotes", "future", "sample.shop.Quotes.tokenLock");
  }

  @Test
  @Tag("full")
  void blockingCallsFillTheCommonPool() throws Exception {
    Visit visit = visit(Scene.COMMON_POOL);

    assertThat(visit.clients().upstreamCalls()).isEqualTo(3);
    assertThat(visit.peak(USED)).isEqualTo(3);
    assertThat(visit.peak(Rows.WAITERS)).isBetween(3.0, 9.0);
    assertThat(visit.stall().orElseThrow().message())
        .contains("a thread of ForkJoinPool.commonPool", "sample.shop.Gateway.call");
  }

  @Test
  @Tag("full")
  void workersThatWaitForTheirOwnQueueDeadlock() throws Exception {
    Visit visit = visit(Scene.STARVED, "deadlock");

    assertThat(printed.toString(UTF_8)).contains("| return resizers.submit(photo::strip).get();");
    assertThat(send("GET /galleries")).isEqualTo(200);
    eventually(() -> assertThat(active(visit)).isEmpty());
  }

  @Test
  @Tag("full")
  void oppositeTransfersDeadlock() throws Exception {
    Visit visit = visit(Scene.DEADLOCK, "deadlock");
    assertThat(visit.clients().count(500)).isPositive();
    assertThat(printed.toString(UTF_8)).contains("| payee.balanceLock.lockInterruptibly(); // BUG");
    assertThat(send("POST /transfers?from=north&to=south")).isEqualTo(200);
    eventually(() -> assertThat(active(visit)).doesNotContain("deadlock", "long_hold"));
  }

  /** Plays a correct scene. */
  private Visit visit(Scene scene) throws Exception {
    Visit visit = agreed(scene);
    assertThat(remote.findings()).extracting(Finding::lock).doesNotContain(visit.script().lock());
    return visit;
  }

  private Visit visit(Scene scene, String fault) throws Exception {
    Visit visit = agreed(scene);
    assertThat(visit.findings()).extracting(Finding::type).contains(fault);
    return visit;
  }

  private Visit agreed(Scene scene) throws Exception {
    Visit visit = Visit.to(remote, scene, Duration.ofSeconds(2));
    page.heading(scene, 1, 1);
    page.visit(visit);
    assertThat(visit.disagreements()).as(() -> printed.toString(UTF_8)).isEmpty();
    return visit;
  }

  /** The shop serves again, and the agent sees one sound semaphore. */
  private static void assertReset(Visit visit, String request, int limit) throws Exception {
    assertThat(send(request)).isEqualTo(200);
    String lock = visit.script().lock();
    eventually(
        () -> {
          Metrics now = remote.metrics();
          assertThat(now.of(lock, "holdup_permits_limit")).isEqualTo(limit);
          assertThat(now.of(lock, "holdup_permits_available")).isEqualTo(limit);
          assertThat(now.of(lock, "holdup_permits_excess")).isZero();
          assertThat(active(visit)).doesNotContain("permit_leak");
        });
  }

  private static List<String> active(Visit visit) throws Exception {
    return remote.findings().stream()
        .filter(one -> one.active() && one.lock().equals(visit.script().lock()))
        .map(Finding::type)
        .toList();
  }

  private static int send(String request) {
    return new Caller(remote.shopPort()).send(request);
  }

  private static Replies visitors(Visit visit) {
    return replies(visit, Rows.VISITORS, 200);
  }

  private static Replies replies(Visit visit, String request, int status) {
    return visit.clients().replies().stream()
        .filter(one -> one.request().equals(request) && one.status() == status)
        .findFirst()
        .orElseThrow();
  }
}
