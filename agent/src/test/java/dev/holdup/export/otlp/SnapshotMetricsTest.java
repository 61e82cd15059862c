package dev.holdup.export.otlp;

import static dev.holdup.export.otlp.Samples.JOB;
import static dev.holdup.export.otlp.Samples.REQUEST;
import static dev.holdup.export.otlp.Samples.snapshot;
import static io.opentelemetry.sdk.metrics.data.AggregationTemporality.CUMULATIVE;
import static io.opentelemetry.sdk.metrics.data.AggregationTemporality.DELTA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Histogram.Exemplar;
import dev.holdup.base.model.IncidentSeries;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.Snapshots;
import dev.holdup.export.instruments.Family;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.PointData;
import io.opentelemetry.sdk.resources.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SnapshotMetricsTest {
  private static final Exemplar OLD = new Exemplar(7, 2.0, 1, JOB);
  private static final Exemplar NEW = new Exemplar(8, 3.0, 2, REQUEST);

  private Snapshot now = snapshot(10, 4, OLD);

  @Test
  void cumulativePointsRunFromTheAgentsStart() {
    List<MetricData> metrics = thirdPushAfterALostOne(CUMULATIVE, true);

    assertThat(number(metrics, "holdup.acquisitions").getValue()).isEqualTo(9);
    assertThat(waits(metrics).getStartEpochNanos()).isZero();
    assertThat(waits(metrics).getCount()).isEqualTo(9);
    assertThat(waits(metrics).getExemplars()).hasSize(2);
  }

  @Test
  void aDeltaRunsFromTheLastPushThatArrived() {
    List<MetricData> metrics = thirdPushAfterALostOne(DELTA, true);

    assertThat(number(metrics, "holdup.acquisitions").getValue()).isEqualTo(5);
    assertThat(number(metrics, "holdup.waiters").getValue()).as("a gauge").isEqualTo(9);
    HistogramPointData waits = waits(metrics);
    assertThat(waits.getStartEpochNanos()).isEqualTo(TimeUnit.SECONDS.toNanos(10));
    assertThat(waits.getEpochNanos()).isEqualTo(TimeUnit.SECONDS.toNanos(30));
    assertThat(waits.getCount()).isEqualTo(5);
    assertThat(waits.getSum()).isEqualTo(10);
    assertThat(waits.getExemplars())
        .map(exemplar -> exemplar.getSpanContext().getTraceId())
        .containsExactly(REQUEST.traceId());
  }

  @Test
  void exemplarsCanBeTurnedOff() {
    assertThat(waits(thirdPushAfterALostOne(CUMULATIVE, false)).getExemplars()).isEmpty();
  }

  @Test
  void aFindingThatTurnsConfirmedIsNoLongerSuspected() {
    SnapshotMetrics metrics = new SnapshotMetrics(() -> now, CUMULATIVE, true);
    now = Snapshots.of(List.of(), List.of(Samples.finding(Confidence.SUSPECTED)));
    assertThat(gauge(metrics, "holdup.findings", "confidence")).isEqualTo(Map.of("suspected", 1.0));
    // With no reply to that push, the collector may have it all the same.
    now = Snapshots.of(List.of(), List.of(Samples.finding(Confidence.CONFIRMED)));
    assertThat(gauge(metrics, "holdup.findings", "confidence"))
        .isEqualTo(Map.of("suspected", 0.0, "confirmed", 1.0));
    metrics.delivered();
    now = Snapshots.of(List.of(), List.of());
    assertThat(gauge(metrics, "holdup.findings", "confidence")).isEqualTo(Map.of("confirmed", 0.0));
  }

  @Test
  void aSeriesThatIsTakenBackReadsZeroUntilThatHasArrivedAndIsThenForgotten() {
    SnapshotMetrics metrics = new SnapshotMetrics(() -> now, CUMULATIVE, true);
    metrics.produce(Resource.empty());
    metrics.delivered();
    now = Snapshots.of(List.of(), List.of());
    for (int lost = 0; lost < 3; lost++) {
      assertThat(gauge(metrics, "holdup.waiters", "lock")).isEqualTo(Map.of(Samples.LOCK, 0.0));
    }
    metrics.delivered();
    assertThat(gauge(metrics, "holdup.waiters", "lock")).isEmpty();
  }

  @Test
  void seriesThatComeAndGoDuringAnOutageDoNotPileUp() {
    RaisedGauges raised = new RaisedGauges();
    for (int push = 0; push < 3; push++) {
      List<Family.Point> points = new ArrayList<>();
      for (int i = 0; i < RaisedGauges.MOST_UNCONFIRMED; i++) {
        points.add(new Family.Point(Map.of("lock", push + "." + i), push, 1));
      }
      raised.complete("gauge", points);
      raised.begin();
    }
    assertThat(raised.complete("gauge", List.of())).hasSize(RaisedGauges.MOST_UNCONFIRMED);
  }

  @Test
  void aSeriesThatBeginsAgainHasNoNegativeDelta() {
    SnapshotMetrics metrics = new SnapshotMetrics(() -> now, DELTA, true);
    metrics.produce(Resource.empty());
    metrics.delivered();
    now = snapshot(20, 1);
    List<MetricData> push = metrics.produce(Resource.empty());
    assertThat(number(push, "holdup.acquisitions").getValue()).isEqualTo(1);
    assertThat(waits(push).getCount()).isEqualTo(1);
  }

  @Test
  void aSeriesThatComesBackSendsOnlyWhatIsNewUnlessItHasBegunAgain() {
    SnapshotMetrics metrics = new SnapshotMetrics(() -> now, DELTA, true);
    for (Snapshot next : List.of(now, Snapshots.of(List.of(), List.of()))) {
      now = next;
      metrics.produce(Resource.empty());
      metrics.delivered();
    }
    now = snapshot(30, 6);
    List<MetricData> push = metrics.produce(Resource.empty());
    assertThat(number(push, "holdup.acquisitions").getValue()).isEqualTo(2);
    assertThat(waits(push).getCount()).isEqualTo(2);
    metrics.delivered();
    now = snapshot(new Object(), 40, 7);
    assertThat(waits(metrics.produce(Resource.empty())).getCount()).isEqualTo(7);
  }

  @Test
  void stalledTimeIsADeltaAlsoAfterALostPushOrANewStart() {
    SnapshotMetrics metrics = new SnapshotMetrics(() -> now, DELTA, true);
    Object first = new Object();
    assertThat(stalled(metrics, first, 10)).isEqualTo(10);
    metrics.delivered();
    assertThat(stalled(metrics, first, 12)).isEqualTo(2);
    assertThat(stalled(metrics, first, 15)).isEqualTo(5);
    metrics.delivered();
    assertThat(stalled(metrics, first, 15)).isZero();
    assertThat(stalled(metrics, new Object(), 20)).isEqualTo(20);
  }

  private double stalled(SnapshotMetrics metrics, Object generation, double total) {
    IncidentSeries series = new IncidentSeries(generation, "a", Kind.SEMAPHORE, "b", 3, total);
    now = now.withIncidents(List.of(), List.of(series));
    return number(metrics.produce(Resource.empty()), "holdup.stall").getValue();
  }

  /** One gauge in the next push, by one of its labels. */
  private static Map<String, Double> gauge(SnapshotMetrics metrics, String name, String label) {
    return metrics.produce(Resource.empty()).stream()
        .filter(metric -> metric.getName().equals(name))
        .flatMap(metric -> metric.getDoubleGaugeData().getPoints().stream())
        .collect(
            Collectors.toMap(
                point -> point.getAttributes().get(AttributeKey.stringKey(label)),
                DoublePointData::getValue));
  }

  private List<MetricData> thirdPushAfterALostOne(
      AggregationTemporality temporality, boolean exemplars) {
    SnapshotMetrics metrics = new SnapshotMetrics(() -> now, temporality, exemplars);
    metrics.produce(Resource.empty());
    metrics.delivered();
    now = snapshot(20, 6, OLD);
    metrics.produce(Resource.empty());
    now = snapshot(30, 9, OLD, NEW);
    return metrics.produce(Resource.empty());
  }

  private static DoublePointData number(List<MetricData> metrics, String name) {
    return (DoublePointData) point(metrics, name);
  }

  private static HistogramPointData waits(List<MetricData> metrics) {
    return (HistogramPointData) point(metrics, "holdup.wait.duration");
  }

  private static PointData point(List<MetricData> metrics, String name) {
    return metrics.stream()
        .filter(metric -> metric.getName().equals(name))
        .flatMap(metric -> metric.getData().getPoints().stream())
        .findFirst()
        .orElseThrow();
  }
}
