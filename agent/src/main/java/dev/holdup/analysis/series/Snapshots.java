package dev.holdup.analysis.series;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Reads the series, and the locks that are worth listing under their own names. */
public final class Snapshots {
  private static final int MOST_LISTED = 200;

  /** What a lock is ranked by, read once: a sort may throw if its keys change meanwhile. */
  private record Ranking(LockStats stats, boolean suspected, boolean waitedFor, double waited) {
    static final Comparator<Ranking> WORST_FIRST =
        Comparator.comparing(Ranking::suspected)
            .thenComparing(Ranking::waitedFor)
            .thenComparingDouble(Ranking::waited)
            .reversed();

    static Ranking of(LockStats stats, @Nullable Gauges gauges) {
      boolean waitedFor =
          gauges != null && (!gauges.waiters.isEmpty() || gauges.backlog.tasks() > 0);
      return new Ranking(stats, stats.isSuspected(), waitedFor, stats.waits.sumSeconds());
    }
  }

  private final Set<Kind> watched;
  private final Clock clock;
  private final Health health;
  private final Findings findings;
  private final SeriesTable table;
  private final StackCache stacks;
  private final Instant started = Instant.now();

  public Snapshots(
      Set<Kind> watched,
      Clock clock,
      Health health,
      Findings findings,
      SeriesTable table,
      StackCache stacks) {
    this.watched = watched;
    this.clock = clock;
    this.health = health;
    this.findings = findings;
    this.table = table;
    this.stacks = stacks;
  }

  public Snapshot take(WaitGraph graph, List<Stall> stalls) {
    Map<LockStats, Gauges> gauges = Gauges.of(graph);
    gauges.values().forEach(one -> one.holders.replaceAll(this::located));
    Map<LockStats, Series> own = table.own();
    LongToDoubleFunction age = since -> clock.age(since, graph.now()) / 1e9;
    long now = graph.now();
    List<LockSnapshot> series = new ArrayList<>();
    List<LockSnapshot> listed = new ArrayList<>();
    own.forEach(
        (stats, one) -> {
          LockSnapshot lock = one.read(gauges, findings, age, now);
          series.add(lock);
          // A listed lock has all its totals, so they do not jump when it gains or loses its
          // series.
          listed.add(one.isPartial() ? Series.of(stats).read(gauges, findings, age, now) : lock);
        });
    table.others().forEach(one -> series.add(one.read(gauges, findings, age, now)));
    Set<LockStats> more = new HashSet<>(table.folded());
    gauges.forEach(
        (stats, standing) -> {
          if (!table.hasSeries(stats)
              && !stats.options.ignore()
              && (!standing.waiters.isEmpty()
                  || (!standing.holders.isEmpty() && !SeriesClaim.isLibrarys(stats)))) {
            more.add(stats);
          }
        });
    more.stream()
        .map(stats -> Ranking.of(stats, gauges.get(stats)))
        .sorted(Ranking.WORST_FIRST)
        .limit(Math.max(MOST_LISTED / 2, MOST_LISTED - listed.size()))
        .forEach(one -> listed.add(Series.of(one.stats()).read(gauges, findings, age, now)));
    listed.sort(
        Comparator.comparing(LockSnapshot::library)
            .thenComparingDouble(lock -> -(lock.waits().sumSeconds() + lock.oldestWaitSeconds())));
    Set<Kind> unwatched = EnumSet.copyOf(Kind.RECORDED);
    unwatched.removeAll(watched);
    return new Snapshot(
        Instant.now(), started, series, listed, stalls, findings.list(), unwatched, health.read());
  }

  /** A stall's root may have been looked at since the round. */
  private Holder located(Holder holder) {
    boolean wanted =
        holder.kind() == Kind.EXECUTOR || (holder.place() != null && !holder.place().application);
    return wanted && holder.stack() == null ? holder.with(stacks.acquire(holder)) : holder;
  }
}
