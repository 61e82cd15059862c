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
   * Once the queue is down to this share of its peak it is draining, and the load that formed it is
   * over.
   */
  private static final double DRAINING = 0.9;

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
  private @Nullable Measured measured;

  Strain(FoundStall.Queue queue, long began, long now) {
    stats = queue.stats();
    first = LoadHistory.Totals.of(stats, now);
    latest = first;
    arrivalsSince = now - queue.oldest();
    LoadHistory.Totals last = stats.lately.load.troubled(Math.min(began, arrivalsSince), now);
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
    count(now);
    stats.lately.load.troubled(first.time(), now);
    peak = Math.max(peak, queue.waiters());
    if (queue.waiters() < DRAINING * peak || now == arrivalsSince) {
      return;
    }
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
    measured =
        new Measured(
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
