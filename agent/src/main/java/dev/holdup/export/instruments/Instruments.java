package dev.holdup.export.instruments;

import static dev.holdup.export.instruments.Family.Type.COUNTER;
import static dev.holdup.export.instruments.Family.Type.GAUGE;
import static dev.holdup.export.instruments.Family.Type.HISTOGRAM;
import static dev.holdup.export.instruments.Family.Type.INFO;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.IncidentSeries;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.Permits;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import dev.holdup.export.instruments.Family.Exemplar;
import dev.holdup.export.instruments.Family.Point;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every metric that Holdup exports, and how its points are read from a snapshot. A lock's points
 * have that lock's generation. All others have the agent's start time, since they never restart.
 */
public final class Instruments {
  public static final List<Instrument> ALL =
      List.of(
          new Instrument(
              "holdup.acquisitions",
              "{acquisition}",
              "Successful calls to take a lock or permits.",
              COUNTER,
              each(LockSnapshot::acquisitions)),
          new Instrument(
              "holdup.failures",
              "{attempt}",
              "Attempts that timed out, were rejected or were interrupted.",
              COUNTER,
              perLock(Instruments::failures)),
          new Instrument(
              "holdup.wait.duration",
              "s",
              "How long attempts that had to queue waited.",
              HISTOGRAM,
              histogram(LockSnapshot::waits)),
          new Instrument(
              "holdup.hold.duration",
              "s",
              "How long a lock or permit was held.",
              HISTOGRAM,
              histogram(LockSnapshot::holds)),
          new Instrument(
              "holdup.waiters",
              "{thread}",
              "Threads or tasks waiting now.",
              GAUGE,
              each(LockSnapshot::waiters)),
          new Instrument(
              "holdup.wait.oldest",
              "s",
              "Age of the oldest wait that is not yet over.",
              GAUGE,
              each(LockSnapshot::oldestWaitSeconds)),
          new Instrument(
              "holdup.hold.oldest",
              "s",
              "Age of the oldest hold that is not yet over.",
              GAUGE,
              perLock(Instruments::oldestHold)),
          new Instrument(
              "holdup.wait.blamed",
              "s",
              "Time that threads waited, charged to the code that held the lock.",
              COUNTER,
              perLock(Instruments::blame)),
          new Instrument(
              "holdup.stalled_waiters",
              "{thread}",
              "Threads and tasks in an open incident.",
              GAUGE,
              perIncident(IncidentSeries::waiters)),
          new Instrument(
              "holdup.stall",
              "s",
              "How long incidents have lasted.",
              COUNTER,
              perIncident(IncidentSeries::seconds)),
          permits(
              "limit",
              "{permit}",
              "Permits that a semaphore, a pool or an executor is meant to have.",
              Permits::limit),
          permits("available", "{permit}", "Permits free now.", Permits::available),
          permits("used", "{permit}", "Permits held now.", Permits::used),
          permits("exhausted", "{semaphore}", "Instances with no permit left.", Permits::exhausted),
          permits("excess", "{permit}", "Permits that exist beyond the limit.", Permits::excess),
          permits("leaked", "{permit}", "Permits in active permit_leak findings.", Permits::leaked),
          permits(
              "overdue",
              "{permit}",
              "Leaked permits that have been out for the whole leak period.",
              Permits::overdue),
          new Instrument(
              "holdup.unmatched_releases",
              "{release}",
              "Permits released beyond the limit, and unlocks by a thread that is not the owner.",
              COUNTER,
              each(LockSnapshot::unmatchedReleases)),
          new Instrument(
              "holdup.findings", "{finding}", "Active findings.", GAUGE, Instruments::findings),
          new Instrument(
              "holdup.agent.build.info",
              "",
              "The versions of the agent and of Java.",
              INFO,
              Instruments::build),
          new Instrument(
              "holdup.agent.classes.rewritten",
              "{class}",
              "Classes whose locking the agent watches.",
              COUNTER,
              health(Count.CLASSES_REWRITTEN)),
          new Instrument(
              "holdup.agent.classes.skipped",
              "{class}",
              "Classes that the agent could not rewrite and left alone.",
              COUNTER,
              health(Count.CLASSES_SKIPPED)),
          new Instrument(
              "holdup.agent.methods.skipped",
              "{method}",
              "Methods that the agent could not rewrite safely and left alone.",
              COUNTER,
              health(Count.METHODS_SKIPPED)),
          new Instrument(
              "holdup.agent.errors",
              "{error}",
              "Errors inside the agent, kept from the application.",
              COUNTER,
              healthBy("part", "ERRORS_")),
          new Instrument(
              "holdup.agent.spans.dropped",
              "{span}",
              "Spans that were not delivered.",
              COUNTER,
              healthBy("reason", "SPANS_DROPPED_")),
          new Instrument(
              "holdup.agent.cpu",
              "s",
              "Processor time that the agent's own threads have used.",
              COUNTER,
              seconds(Count.CPU_NANOS)),
          new Instrument(
              "holdup.agent.pauses",
              "{pause}",
              "Times that the agent stopped the JVM to look at threads.",
              COUNTER,
              health(Count.PAUSES)),
          new Instrument(
              "holdup.agent.paused",
              "s",
              "How long the JVM stood still for those looks, at most.",
              COUNTER,
              seconds(Count.PAUSE_NANOS)),
          new Instrument(
              "holdup.agent.folded_names",
              "{name}",
              "Lock names past max-locks, which share the series of the lock named other.",
              GAUGE,
              health(Count.NAMES_FOLDED)),
          new Instrument(
              "holdup.agent.untracked",
              "{item}",
              "Things that the agent did not track because one of its bounded stores was full.",
              COUNTER,
              healthBy("what", "UNTRACKED_")));

  private Instruments() {}

  private static Function<Snapshot, List<Point>> perLock(
      Function<LockSnapshot, Stream<Point>> points) {
    return snapshot -> snapshot.series().stream().flatMap(points).toList();
  }

  private static Function<Snapshot, List<Point>> each(ToDoubleFunction<LockSnapshot> value) {
    return perLock(lock -> Stream.of(point(lock, value.applyAsDouble(lock))));
  }

  private static Function<Snapshot, List<Point>> histogram(
      Function<LockSnapshot, @Nullable Histogram> durations) {
    return perLock(
        lock -> {
          Histogram histogram = durations.apply(lock);
          return histogram == null ? Stream.empty() : Stream.of(point(lock, histogram));
        });
  }

  private static Instrument permits(
      String name, String unit, String help, ToDoubleFunction<Permits> value) {
    return new Instrument(
        "holdup.permits." + name,
        unit,
        help,
        GAUGE,
        perLock(
            lock -> {
              Permits permits = lock.permits();
              return permits == null
                  ? Stream.empty()
                  : Stream.of(point(lock, value.applyAsDouble(permits)));
            }));
  }

  private static Function<Snapshot, List<Point>> perIncident(
      ToDoubleFunction<IncidentSeries> value) {
    return snapshot ->
        snapshot.incidentSeries().stream()
            .map(
                one ->
                    new Point(
                        Map.of("lock", one.lock(), "kind", one.kind().label(), "root", one.root()),
                        one.generation(),
                        value.applyAsDouble(one)))
            .toList();
  }

  private static Stream<Point> failures(LockSnapshot lock) {
    return lock.failures().entrySet().stream()
        .map(one -> point(lock, "reason", one.getKey().label(), one.getValue().doubleValue()));
  }

  private static Stream<Point> oldestHold(LockSnapshot lock) {
    return lock.holds() == null ? Stream.empty() : Stream.of(point(lock, lock.oldestHoldSeconds()));
  }

  private static Stream<Point> blame(LockSnapshot lock) {
    return lock.blamedSeconds().entrySet().stream()
        .map(one -> point(lock, "holder", one.getKey(), one.getValue()));
  }

  /**
   * An inactive finding reads zero, because a collector keeps the last value of a series that just
   * stops.
   */
  private static List<Point> findings(Snapshot snapshot) {
    Map<Map<String, String>, Double> active = new LinkedHashMap<>();
    for (Finding finding : snapshot.findings()) {
      active.merge(
          Map.of(
              "lock", finding.lock(),
              "kind", finding.kind().label(),
              "type", finding.type().label(),
              "confidence", finding.confidence().label(),
              "site", finding.siteMethod()),
          finding.active() ? 1.0 : 0.0,
          Double::sum);
    }
    List<Point> points = new ArrayList<>();
    active.forEach((labels, count) -> points.add(new Point(labels, snapshot.started(), count)));
    return points;
  }

  private static List<Point> build(Snapshot snapshot) {
    String java = System.getProperty("java.version", "");
    Map<String, String> labels = Map.of("version", snapshot.health().version(), "java", java);
    return List.of(new Point(labels, snapshot.started(), 1));
  }

  private static Function<Snapshot, List<Point>> health(Count count) {
    return snapshot -> List.of(counted(snapshot, count, Map.of()));
  }

  private static Function<Snapshot, List<Point>> seconds(Count nanos) {
    return snapshot ->
        List.of(
            new Point(
                Map.of(),
                snapshot.started(),
                snapshot.health().counts().getOrDefault(nanos, 0L) / 1e9));
  }

  /** One point for each count whose name has this prefix, labelled with the rest of the name. */
  private static Function<Snapshot, List<Point>> healthBy(String label, String prefix) {
    return snapshot ->
        Arrays.stream(Count.values())
            .filter(count -> count.name().startsWith(prefix))
            .map(
                count -> {
                  String rest = count.name().substring(prefix.length()).toLowerCase(Locale.ROOT);
                  return counted(snapshot, count, Map.of(label, rest));
                })
            .toList();
  }

  private static Point counted(Snapshot snapshot, Count count, Map<String, String> labels) {
    return new Point(
        labels,
        snapshot.started(),
        snapshot.health().counts().getOrDefault(count, 0L).doubleValue());
  }

  private static Map<String, String> labels(LockSnapshot lock) {
    return Map.of("lock", lock.lock(), "kind", lock.kind().label());
  }

  private static Point point(LockSnapshot lock, double value) {
    return new Point(labels(lock), lock.generation(), value);
  }

  private static Point point(LockSnapshot lock, String label, String text, double value) {
    Map<String, String> labels =
        Map.of("lock", lock.lock(), "kind", lock.kind().label(), label, text);
    return new Point(labels, lock.generation(), value);
  }

  private static Point point(LockSnapshot lock, Histogram histogram) {
    return new Point(
        labels(lock),
        lock.generation(),
        histogram.sumSeconds(),
        Histogram.BOUNDS,
        histogram.counts(),
        histogram.exemplars().stream().map(Instruments::exemplar).toList());
  }

  private static Exemplar exemplar(Histogram.Exemplar event) {
    TraceContext trace = event.trace();
    return new Exemplar(event.seconds(), event.epochNanos(), trace.traceId(), trace.spanId());
  }
}
