package dev.holdup.scan.limits;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Outcome;
import dev.holdup.libraries.adapter.ExecutorAdapter.Load;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.scan.graph.Backlog;
import dev.holdup.scan.source.BusyExecutor;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the readings of one executor into its totals. */
public final class ExecutorMeter {

  private final LockStats stats;

  private final ExecutorLimit executor;
  private final BusyThreads threads;
  private final Clock clock;
  private final long slowNanos;
  private final boolean attached;
  private final TaskAges ages = new TaskAges();

  /** Whether tasks have ever been rejected, or queued for {@code slow} with every thread busy. */
  private boolean saturated;

  private long looked;
  private long limit;
  private long busy;
  private long started;
  private long finished;
  private Backlog backlog = Backlog.NONE;
  private @Nullable BusyExecutor unclaimed;

  /** The threads' time that no finished task has been given yet. */
  private double worked;

  public ExecutorMeter(
      ExecutorLimit executor, BusyThreads threads, Clock clock, long slowNanos, boolean attached) {
    this.executor = executor;
    this.threads = threads;
    this.clock = clock;
    this.slowNanos = slowNanos;
    this.attached = attached;
    stats = executor.stats();
  }

  void update(Load load, long now) {
    long total = load.started() + executor.started.sum();
    if (looked == 0 && executor.creator == null && attached) {
      // What it ran before the attach does not count.
      started = total;
      finished = total - load.busy();
    }
    long fresh = Math.max(0, total - started);
    long elapsed = looked == 0 ? 0 : clock.age(looked, now);
    long queuedBefore = backlog.tasks();
    started += fresh;
    stats.acquisitions.add(fresh);
    // A task that an idle thread is about to take is not waiting for one.
    ages.update(fresh, Math.max(0, load.queued() - Math.max(0, load.idle())), now, this::waited);
    backlog = ages.read(now);
    saturated |=
        load.idle() <= 0 && backlog.tasks() > 0 && clock.age(backlog.since(), now) >= slowNanos;
    boolean full = backlog.tasks() > 0 || load.busy() >= load.limit();
    threads.update(saturated && full ? load.workers() : List.of(), now);
    unclaimed = full ? new BusyExecutor(executor, threads.withoutIdle(load)) : null;
    executor.busy(unclaimed == null ? List.of() : threads.atWork(unclaimed.load()));
    if (saturated && Math.min(queuedBefore, backlog.tasks()) > 0) {
      stats.blame.charge(
          threads.shares(), (long) ((queuedBefore + backlog.tasks()) / 2.0 * elapsed));
    }
    countHolds((busy + load.busy()) / 2.0 * elapsed, started - load.busy());
    limit = load.limit();
    busy = load.busy();
    looked = now;
    executor.lookAgainAt(backlog.tasks() == 0 ? 0 : Backoff.next(backlog.since(), now));
    executor.wasRead(backlog.tasks() == 0 && 2 * busy < limit && load.idle() > 0, now);
  }

  private void waited(long nanos, long tasks) {
    if (saturated) {
      stats.waits.add(nanos, tasks);
    }
  }

  /** No task is timed, so those that have ended since the last look share the threads' time. */
  private void countHolds(double nanos, long ended) {
    worked += nanos;
    if (ended > finished) {
      stats.holds.add((long) (worked / (ended - finished)), ended - finished);
      worked = 0;
      finished = ended;
    }
  }

  void countRejections() {
    long rejected = executor.rejected.sumThenReset();
    if (rejected > 0) {
      stats.failed(Outcome.REJECTED, rejected);
      saturated = true;
    }
  }

  /** Adds the last reading. That refers to the executor's threads, so it is not kept. */
  void addTo(GraphDraft graph) {
    long free = Math.max(0, limit - busy);
    graph.permits.merge(
        stats,
        new PermitCounts(limit, free, busy, free == 0 ? 1 : 0, 0, false, false),
        PermitCounts::plus);
    if (saturated && backlog.tasks() > 0) {
      graph.backlogs.merge(stats, backlog, Backlog::plus);
    }
    graph.holders.addAll(threads.holders());
    Optional.ofNullable(unclaimed).ifPresent(graph.executors::add);
    unclaimed = null;
  }
}
