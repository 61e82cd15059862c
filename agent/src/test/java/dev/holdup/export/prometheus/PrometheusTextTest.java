package dev.holdup.export.prometheus;

import static dev.holdup.export.Snapshots.BULKHEAD;
import static dev.holdup.export.Snapshots.CACHE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import dev.holdup.export.Snapshots;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrometheusTextTest {
  private static final String OPEN_METRICS =
      "application/openmetrics-text;version=1.0.0,text/plain;q=0.5";

  private static Scrape scrape(Snapshot snapshot, String accept) throws IOException {
    return new Scrape(
        new String(
            new PrometheusText(() -> snapshot)
                .scrape(PrometheusText.contentType(accept.equals(OPEN_METRICS))),
            UTF_8));
  }

  @ParameterizedTest
  @CsvSource({
    "holdup_acquisitions_total, kind=semaphore, 1200", "holdup_failures_total, reason=timeout, 31",
    "holdup_failures_total, reason=rejected, 4", "holdup_failures_total, reason=interrupted, 1",
    "holdup_wait_duration_seconds_bucket, le=0.05, 0",
        "holdup_wait_duration_seconds_bucket, le=0.1, 40",
    "holdup_wait_duration_seconds_bucket, le=+Inf, 40",
        "holdup_wait_duration_seconds_sum, kind=semaphore, 3.5",
    "holdup_hold_duration_seconds_count, kind=semaphore, 1183", "holdup_waiters, kind=semaphore, 6",
    "holdup_wait_oldest_seconds, kind=semaphore, 0.05",
        "holdup_hold_oldest_seconds, kind=semaphore, 61.5",
    "holdup_wait_blamed_seconds_total, holder=com.acme.Client.call, 3.25",
        "holdup_permits_limit, kind=semaphore, 20",
    "holdup_permits_available, kind=semaphore, 5", "holdup_permits_used, kind=semaphore, 17",
    "holdup_permits_exhausted, kind=semaphore, 1", "holdup_permits_excess, kind=semaphore, 2",
    "holdup_permits_leaked, kind=semaphore, 3",
        "holdup_unmatched_releases_total, kind=semaphore, 2",
    "holdup_findings, site=com.acme.Client.call, 2"
  })
  void bothFormatsHaveTheValue(String metric, String label, double value) throws IOException {
    for (String accept : List.of("*/*", OPEN_METRICS)) {
      assertThat(scrape(Snapshots.full(), accept).of(metric, BULKHEAD, label)).isEqualTo(value);
    }
  }

  @Test
  void signalsHaveNoHoldsAndOnlyLimitsHavePermits() throws IOException {
    List<String> lines = scrape(Snapshots.full(), "").text().lines().toList();
    assertThat(lines)
        .filteredOn(line -> line.contains("Queue.ready"))
        .hasSize(21)
        .noneMatch(line -> line.matches("holdup_(hold|permits)_.*"));
    assertThat(lines)
        .filteredOn(line -> line.contains(CACHE))
        .hasSize(36)
        .noneMatch(line -> line.startsWith("holdup_permits"));
  }

  @Test
  void findingsAreCountedWhileActiveUnderTheirRealName() throws IOException {
    Scrape scrape =
        scrape(
            Snapshots.of(
                List.of(),
                List.of(
                    Snapshots.leak(1, true),
                    Snapshots.leak(5, true),
                    Snapshots.leak(6, false),
                    Snapshots.unmatched(),
                    Snapshots.longHold())),
            "");
    assertThat(scrape.of("holdup_findings", BULKHEAD, "type=permit_leak", "confidence=confirmed"))
        .isEqualTo(2);
    assertThat(scrape.of("holdup_findings", BULKHEAD, "type=unmatched_release")).isZero();
    assertThat(scrape.of("holdup_findings", "com.acme.Folded.lock", "confidence=suspected"))
        .isEqualTo(1);
  }

  @Test
  void everyHealthCountHasOneSeries() throws IOException {
    Snapshot snapshot = Snapshots.of(List.of(), List.of());
    Scrape scrape = scrape(snapshot, "");
    assertThat(scrape.sum("holdup_agent_build_info", "version=1.2.3")).isEqualTo(1);
    assertThat(scrape.seriesCount()).isEqualTo(Health.Count.values().length + 1);
    for (Health.Count count : Health.Count.values()) {
      double value = snapshot.health().counts().get(count);
      assertThat(scrape.text())
          .containsOnlyOnce(" " + (count.name().endsWith("_NANOS") ? value / 1e9 : value) + "\n");
    }
    assertThat(scrape.sum("holdup_agent_errors_total", "part=watchdog"))
        .isEqualTo((double) snapshot.health().counts().get(Health.Count.ERRORS_WATCHDOG));
  }

  @Test
  void onlyOpenMetricsHasExemplars() throws IOException {
    TraceContext trace = new TraceContext("ab".repeat(16), "cd".repeat(8), true);
    Histogram holds =
        Snapshots.histogram(
            4, 1, 0.07, new Histogram.Exemplar(4, 0.07, 1_700_000_000_123_000_000L, trace));
    Snapshot snapshot =
        Snapshots.of(List.of(Snapshots.plain(CACHE, Kind.MONITOR, holds)), List.of());
    Scrape open = scrape(snapshot, OPEN_METRICS);
    assertThat(open.lines("holdup_hold_duration_seconds_bucket", "le=0.1").get(0))
        .endsWith(
            " 1 # {span_id=\"%s\",trace_id=\"%s\"} 0.07 1700000000.123"
                .formatted(trace.spanId(), trace.traceId()));
    assertThat(open.text())
        .containsOnlyOnce("trace_id")
        .endsWith("# EOF\n")
        .doesNotContain("_created");
    assertThat(scrape(snapshot, "text/plain").text()).doesNotContain("trace_id", "# EOF");
  }

  @Test
  void namesStayInsideTheirLabel() throws IOException {
    Scrape scrape = scrape(Snapshots.of(List.of(Snapshots.limit("é\"} 1\n\\")), List.of()), "");
    assertThat(scrape.of("holdup_waiters", "é\\\"} 1\\n\\\\")).isEqualTo(6);
  }

  @Test
  void aScrapeTakesOneSnapshot() throws IOException {
    AtomicInteger taken = new AtomicInteger();
    PrometheusText text =
        new PrometheusText(
            () -> {
              taken.incrementAndGet();
              return Snapshots.full();
            });
    text.scrape(PrometheusText.contentType(false));
    assertThat(taken).hasValue(1);
  }
}
