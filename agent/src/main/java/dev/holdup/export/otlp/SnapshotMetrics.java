package dev.holdup.export.otlp;

import dev.holdup.base.model.IncidentSeries;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import dev.holdup.export.instruments.Family;
import dev.holdup.export.instruments.Family.Point;
import dev.holdup.export.instruments.Instrument;
import dev.holdup.export.instruments.Instruments;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.sdk.common.InstrumentationScopeInfo;
import io.opentelemetry.sdk.metrics.data.AggregationTemporality;
import io.opentelemetry.sdk.metrics.data.DoubleExemplarData;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.GaugeData;
import io.opentelemetry.sdk.metrics.data.HistogramData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.MetricData;
import io.opentelemetry.sdk.metrics.data.SumData;
import io.opentelemetry.sdk.metrics.internal.data.ImmutableHistogramPointData;
import io.opentelemetry.sdk.metrics.internal.data.ImmutableMetricData;
import io.opentelemetry.sdk.resources.Resource;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The instruments' points in the SDK's form, from one snapshot at a time.
 *
 * <p>A delta is the difference from the last snapshot that was {@linkplain #delivered delivered},
 * so the first push after an outage covers all of it. For a series that has come back, it is the
 * difference from when that was last delivered. A series that has begun again from zero has another
 * generation, and its totals are a delta as they stand.
 *
 * <p>Histograms always have explicit buckets, whatever aggregation the settings ask for.
 */
final class SnapshotMetrics {
  private final Supplier<Snapshot> snapshots;
  private final AggregationTemporality temporality;
  private final boolean withExemplars;
  private final RaisedGauges raised = new RaisedGauges();

  /** The totals of each series as they were last delivered, by its generation. */
  private final Map<Object, LockSnapshot> sent = new WeakHashMap<>();

  /** The same for the seconds of incidents. */
  private final Map<Object, Double> sentSeconds = new WeakHashMap<>();

  private @Nullable Snapshot produced;
  private @Nullable Snapshot base;

  SnapshotMetrics(
      Supplier<Snapshot> snapshots, AggregationTemporality temporality, boolean withExemplars) {
    this.snapshots = snapshots;
    this.temporality = temporality;
    this.withExemplars = withExemplars;
  }

  List<MetricData> produce(Resource resource) {
    Snapshot now = snapshots.get();
    produced = temporality == AggregationTemporality.DELTA ? now : null;
    raised.begin();
    Snapshot from = base == null ? null : withSeriesAsSent(base, now);
    InstrumentationScopeInfo scope =
        InstrumentationScopeInfo.builder(Spans.SCOPE).setVersion(now.health().version()).build();
    return Instruments.ALL.stream()
        .map(instrument -> metric(resource, scope, instrument, from, now))
        .filter(metric -> !metric.isEmpty())
        .toList();
  }

  /** The collector has accepted what was last produced. */
  void delivered() {
    base = produced;
    if (base != null) {
      base.series()
          .forEach(lock -> sent.put(lock.generation(), lock.totals(sent.get(lock.generation()))));
      base.incidentSeries().forEach(one -> sentSeconds.put(one.generation(), one.seconds()));
    }
    raised.delivered();
  }

  /** The base for deltas: each current series with the totals that were last delivered for it. */
  private Snapshot withSeriesAsSent(Snapshot last, Snapshot now) {
    List<LockSnapshot> series =
        now.series().stream()
            .map(lock -> sent.get(lock.generation()))
            .filter(Objects::nonNull)
            .toList();
    return new Snapshot(
            last.time(),
            last.started(),
            series,
            List.of(),
            List.of(),
            List.of(),
            Set.of(),
            last.health())
        .withIncidents(List.of(), now.incidentSeries().stream().map(this::asSent).toList());
  }

  private IncidentSeries asSent(IncidentSeries now) {
    double seconds = sentSeconds.getOrDefault(now.generation(), 0.0);
    return new IncidentSeries(now.generation(), now.lock(), now.kind(), now.root(), 0, seconds);
  }

  private MetricData metric(
      Resource resource,
      InstrumentationScopeInfo scope,
      Instrument instrument,
      @Nullable Snapshot from,
      Snapshot now) {
    long start = nanos(from == null ? now.started() : from.time());
    long end = nanos(now.time());
    List<Point> points = points(instrument, from, now);
    Stream<DoublePointData> numbers =
        points.stream()
            .map(
                one -> DoublePointData.create(start, end, attributes(one), one.value(), List.of()));
    Stream<HistogramPointData> histograms = points.stream().map(one -> histogram(start, end, one));
    String name = instrument.name();
    String help = instrument.help();
    String unit = instrument.unit();
    return switch (instrument.type()) {
      case COUNTER ->
          ImmutableMetricData.createDoubleSum(
              resource,
              scope,
              name,
              help,
              unit,
              SumData.createDoubleSumData(true, temporality, numbers.toList()));
      case GAUGE, INFO ->
          ImmutableMetricData.createDoubleGauge(
              resource, scope, name, help, unit, GaugeData.createDoubleGaugeData(numbers.toList()));
      case HISTOGRAM ->
          ImmutableMetricData.createDoubleHistogram(
              resource,
              scope,
              name,
              help,
              unit,
              HistogramData.create(temporality, histograms.toList()));
    };
  }

  /** A gauge's values, or what a counter or histogram has gained since {@code from}, if given. */
  private List<Point> points(Instrument instrument, @Nullable Snapshot from, Snapshot now) {
    List<Point> points = instrument.read(now).points();
    if (instrument.type() == Family.Type.GAUGE) {
      return raised.complete(instrument.name(), points);
    } else if (from == null || instrument.type() == Family.Type.INFO) {
      return points;
    }
    Map<Map<String, String>, Point> earlier = new HashMap<>();
    instrument.read(from).points().forEach(point -> earlier.put(point.labels(), point));
    return points.stream().map(total -> increase(total, earlier.get(total.labels()))).toList();
  }

  /** A total that has gone down has started again from zero, so all of it is an increase. */
  private static Point increase(Point total, @Nullable Point past) {
    if (past == null) {
      return total;
    }
    List<Long> counts = new ArrayList<>();
    for (int i = 0; i < total.counts().size(); i++) {
      counts.add(total.counts().get(i) - past.counts().get(i));
    }
    double value = total.value() - past.value();
    if (counts.isEmpty() ? value < 0 : Collections.min(counts) < 0) {
      return total;
    }
    List<Family.Exemplar> exemplars =
        total.exemplars().stream().filter(one -> !past.exemplars().contains(one)).toList();
    return new Point(total.labels(), total.generation(), value, total.bounds(), counts, exemplars);
  }

  private HistogramPointData histogram(long start, long end, Point point) {
    return ImmutableHistogramPointData.create(
        start,
        end,
        attributes(point),
        point.value(),
        /* hasMin= */ false,
        0,
        /* hasMax= */ false,
        0,
        point.bounds(),
        point.counts(),
        withExemplars
            ? point.exemplars().stream().map(SnapshotMetrics::exemplar).toList()
            : List.of());
  }

  /** OTLP sends an exemplar's two ids, but not whether its span was sampled. */
  private static DoubleExemplarData exemplar(Family.Exemplar event) {
    TraceContext trace = new TraceContext(event.traceId(), event.spanId(), true);
    return DoubleExemplarData.create(
        Attributes.empty(), event.epochNanos(), Spans.context(trace), event.value());
  }

  private static Attributes attributes(Point point) {
    AttributesBuilder attributes = Attributes.builder();
    point.labels().forEach(attributes::put);
    return attributes.build();
  }

  private static long nanos(Instant time) {
    return ChronoUnit.NANOS.between(Instant.EPOCH, time);
  }
}
