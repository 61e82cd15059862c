package dev.holdup.analysis.incident;

import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.clock.Clock;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.stats.LoadHistory;
import dev.holdup.state.stats.LockStats;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One name's part in a stall: the damage that it has done, and its load meanwhile. */
final class Strain {
  /**
   * A queue that is shorter than at the last look still stands if it has this share of its peak.
   */
  private static final double NEAR_THE_PEAK = 0.9;

  /**
   * The load while the queue stood or grew.
   *
   * @param unfinished whether no hold has ended, so that their mean is only a lower bound
   * @param limit zero for a lock
   * @param wanted the permits that were in use or waited for
   */
  record Measured(LoadHistory.Load load, boolean unfinished, long limit, long wanted) {}

  final LockStats stats;
  final LoadHistory.@Nullable Load usual;

  /** From before the stall began, and from when it was first seen. */
  private final LoadHistory.Totals before;

  private final LoadHistory.Totals first;

  /** When the oldest of those who waited at first had come. */
  private final long arrivalsSince;

  private LoadHistory.Totals latest;
  private int peak;
  private int waiters;
  private @Nullable Measured measured;

  /**
   * The last look's figures. The stall may have begun to clear just before it, so they count once
   * the next look shows that it had not.
   */
  private @Nullable Measured unconfirmed;

  Strain(FoundStall.Queue queue, long began, long now) {
    stats = queue.stats();
    first = LoadHistory.Totals.of(stats, now);
    latest = first;
    arrivalsSince = now - queue.oldest();
    // The load changes before the queue forms.
    LoadHistory.Totals last =
        stats.lately.load.troubled(Math.min(began - Clock.SECONDS, arrivalsSince), now);
    before = last != null ? last : new LoadHistory.Totals(0, 0, 0, 0, 0, 0);
    usual = stats.lately.load.usual();
  }

  /** Counts the damage up to now. The last waits and timeouts end after the stall was last seen. */
  void count(long now) {
    latest = LoadHistory.Totals.of(stats, now);
  }

  /** The name is in the stall at this inspection. */
  void measure(FoundStall.Queue queue, WaitGraph graph, Clock clock) {
    long now = graph.now();
    LoadHistory.Totals last = latest;
    count(now);
    stats.lately.load.troubled(first.time(), now);
    stats.demand.inStall(now);
    peak = Math.max(peak, queue.waiters());
    boolean draining = queue.waiters() < (queue.waiters() < waiters ? NEAR_THE_PEAK : 0.5) * peak;
    waiters = queue.waiters();
    boolean clearing =
        (draining && latest.refused() == last.refused())
            || 2 * refusalsASecond(last) < refusalsASecond(first);
    Measured before = unconfirmed;
    unconfirmed = clearing || now == arrivalsSince ? null : load(queue, graph, clock);
    measured =
        unconfirmed == null
            ? measured
            : before != null ? before : measured != null ? measured : unconfirmed;
  }

  private double refusalsASecond(LoadHistory.Totals since) {
    return (latest.refused() - since.refused()) * 1e9 / Math.max(1, latest.time() - since.time());
  }

  private Measured load(FoundStall.Queue queue, WaitGraph graph, Clock clock) {
    long now = graph.now();
    long[] ages =
        graph.holders().stream()
            .filter(holder -> stats.equals(holder.stats()))
            .mapToLong(holder -> clock.age(holder.since(), now))
            .toArray();
    long ended = latest.holds() - first.holds();
    double held = latest.held() - first.held();
    // The holds that are not over may be the very ones that are slow.
    double hold =
        Math.max(
            held / Math.max(1, ended),
            (held + LongStream.of(ages).sum() / 1e9) / Math.max(1, ended + ages.length));
    double rate = (latest.calls() - first.calls() + queue.waiters()) * 1e9 / (now - arrivalsSince);
    PermitCounts permits = graph.permits().getOrDefault(stats, PermitCounts.NONE);
    return new Measured(
        new LoadHistory.Load(rate, hold),
        ended == 0,
        permits.limit(),
        permits.used() + queue.waiters());
  }

  @Nullable Measured measured() {
    return measured;
  }

  long refused() {
    return latest.refused() - before.refused();
  }

  double waitSeconds() {
    return latest.waited() - before.waited();
  }
}
