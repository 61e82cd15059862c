package dev.holdup.analysis.series;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.scan.graph.Backlog;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.Blame;
import dev.holdup.state.stats.HealthyDemand;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One published lock: a single name, or all the names of a kind that are folded together. */
final class Series {
  private static final int MOST_LISTED = 32;

  /**
   * For each name, its counters when they were last added to a series. The next reading adds only
   * the growth since then.
   */
  private final Map<LockStats, SeriesTotals> counted = new LinkedHashMap<>();

  private final Set<LockStats> names = counted.keySet();

  private final Object generation = new Object();
  private final String name;
  private final Kind kind;
  private final BlameLabels blame = new BlameLabels();

  private SeriesTotals totals = SeriesTotals.ZERO;

  /** Stays true when the names that had holds have left, so that their histogram stays too. */
  private boolean held;

  /** Whether some of its name's totals were left behind in the series "other". */
  private boolean partial;

  Series(String name, Kind kind) {
    this.name = name;
    this.kind = kind;
  }

  /** A name's own series, with all its totals since the start. */
  static Series of(LockStats stats) {
    return of(stats, SeriesTotals.ZERO);
  }

  private static Series of(LockStats stats, SeriesTotals countedElsewhere) {
    Series series = new Series(stats.name, stats.kind);
    series.counted.put(stats, countedElsewhere);
    return series;
  }

  /** Takes over the other's names and totals. */
  void absorb(Series other) {
    counted.putAll(other.counted);
    totals = totals.plus(SeriesTotals.ZERO, other.totals);
    blame.absorb(other.blame);
    held |= other.held;
  }

  /** Returns the name's own series, which goes on from where this one last counted it. */
  Series splitOff(LockStats stats) {
    Series own = of(stats, Objects.requireNonNull(counted.remove(stats)));
    own.partial = true;
    return own;
  }

  boolean isPartial() {
    return partial;
  }

  /** Adds the name's last growth to the totals, and stops following it. */
  void retire(LockStats stats) {
    count(stats, stats.waits.read(), stats.holds.read());
    counted.remove(stats);
  }

  private void count(LockStats stats, Histogram waits, Histogram holds) {
    SeriesTotals now = SeriesTotals.of(stats, waits, holds);
    SeriesTotals before = Objects.requireNonNull(counted.put(stats, now));
    totals = totals.plus(before, now);
    blame.add(Blame.growth(before.blamed(), now.blamed()));
    held |= stats.hasHolds();
  }

  LockSnapshot read(
      Map<LockStats, Gauges> standing, Findings findings, LongToDoubleFunction age, long now) {
    List<Gauges> gauges = names.stream().map(standing::get).filter(Objects::nonNull).toList();
    List<Holder> holders =
        gauges.stream()
            .flatMap(one -> one.holders.stream())
            .sorted(Comparator.comparingLong(Holder::since))
            .toList();
    List<Waiter> waiters =
        gauges.stream()
            .flatMap(one -> one.waiters.stream())
            .sorted(Comparator.comparingLong(Waiter::since))
            .toList();
    Backlog waiting =
        gauges.stream()
            .map(one -> one.backlog)
            .reduce(
                waiters.isEmpty()
                    ? Backlog.NONE
                    : new Backlog(waiters.size(), waiters.get(0).since(), 0),
                Backlog::plus);
    Map<Integer, Histogram.Exemplar> waitExemplars = new TreeMap<>();
    Map<Integer, Histogram.Exemplar> holdExemplars = new TreeMap<>();
    for (LockStats stats : names) {
      Histogram waits = stats.waits.read();
      Histogram holds = stats.holds.read();
      count(stats, waits, holds);
      keepLatest(waitExemplars, waits);
      keepLatest(holdExemplars, holds);
    }
    return new LockSnapshot(
        generation,
        name,
        kind,
        names.stream().allMatch(SeriesClaim::isLibrarys),
        totals.acquisitions(),
        totals.failures(),
        totals.unmatched(),
        totals.waits(waitExemplars.values()),
        held ? totals.holds(holdExemplars.values()) : null,
        (int) Math.min(waiting.tasks(), Integer.MAX_VALUE),
        waiting.tasks() == 0 ? 0 : age.applyAsDouble(waiting.since()),
        holders.isEmpty() || !held ? 0 : age.applyAsDouble(holders.get(0).since()),
        blame.read(now),
        permits(gauges, findings),
        listed(holders, one -> one.place() != null || one.stack() != null)
            .map(
                one ->
                    party(
                        one.threadName(),
                        age.applyAsDouble(one.since()),
                        one.place(),
                        one.stack(),
                        one.count()))
            .toList(),
        listed(waiters, one -> one.place() != null || one.stack() != null)
            .map(
                one ->
                    party(
                        one.thread().name(),
                        age.applyAsDouble(one.since()),
                        one.place(),
                        one.stack(),
                        one.permits()))
            .toList(),
        new LockSnapshot.Present(
            gauges.stream().mapToInt(one -> one.holders.size()).sum(),
            waiting.waited() / 1e9
                + waiters.stream().mapToDouble(one -> age.applyAsDouble(one.since())).sum(),
            new LockSnapshot.LastMinute(
                names.stream().mapToDouble(stats -> stats.lately.waitSeconds()).sum(),
                sum(names, stats -> stats.lately.refused())),
            demand()));
  }

  /** A semaphore may turn out to be a signal after its first peaks. */
  private LockSnapshot.@Nullable PeakDemand demand() {
    return names.stream()
        .filter(stats -> !stats.mayBeSignal())
        .map(stats -> stats.demand.peak())
        .filter(Objects::nonNull)
        .max(Comparator.comparingDouble(HealthyDemand::share))
        .orElse(null);
  }

  /**
   * Chooses the holders or waiters to list, oldest first. If there are too many, only those whose
   * line is known are listed, provided that there are any.
   */
  private static <T> Stream<T> listed(List<T> all, Predicate<T> known) {
    boolean choose = all.size() > MOST_LISTED && all.stream().anyMatch(known);
    return all.stream().filter(one -> !choose || known.test(one)).limit(MOST_LISTED);
  }

  private static LockSnapshot.Party party(
      String thread, double seconds, @Nullable Place place, @Nullable CallStack stack, long count) {
    String site = Where.text(Where.site(place, stack));
    String own = Where.text(Where.own(place, stack));
    boolean called = !own.equals(site) && stack != null && stack.hasAnyOfTheApplication();
    return new LockSnapshot.Party(thread, seconds, site, called ? own : "", count);
  }

  private LockSnapshot.@Nullable Permits permits(List<Gauges> gauges, Findings findings) {
    List<PermitCounts> live =
        gauges.stream().map(one -> one.permits).filter(Objects::nonNull).toList();
    if (live.isEmpty() && names.stream().noneMatch(LockStats::hasLimits)) {
      return null;
    }
    PermitCounts all = live.stream().reduce(PermitCounts.NONE, PermitCounts::plus);
    return new LockSnapshot.Permits(
        all.limit(),
        all.available(),
        all.used(),
        all.exhausted(),
        all.excess(),
        sum(names, findings::leaked),
        sum(names, findings::overdue),
        all.estimated(),
        all.holdersUnknown());
  }

  private static void keepLatest(Map<Integer, Histogram.Exemplar> byBucket, Histogram histogram) {
    for (Histogram.Exemplar one : histogram.exemplars()) {
      byBucket.merge(one.bucket(), one, (a, b) -> a.epochNanos() > b.epochNanos() ? a : b);
    }
  }

  private static <T> long sum(Collection<T> parts, ToLongFunction<T> value) {
    long total = 0;
    for (T part : parts) {
      total += value.applyAsLong(part);
    }
    return total;
  }
}
