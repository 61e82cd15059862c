package dev.holdup.observe;

import dev.holdup.adapters.ExecutorAdapter.Load;
import dev.holdup.model.Outcome;
import dev.holdup.permits.PermitCounts;
import dev.holdup.pools.WatchedExecutor;
import dev.holdup.record.Recording;
import dev.holdup.state.Holder;
import dev.holdup.stats.LockStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the readings of one executor into its totals. */
final class FollowedExecutor {

  final LockStats stats;

  private final Recording recording;
  private final WatchedExecutor executor;
  private final TaskAges ages = new TaskAges();
  private final BusyThreads threads;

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

  FollowedExecutor(
      Recording recording, ThreadStacks stacks, WatchedExecutor executor, LockStats stats) {
    this.recording = recording;
    this.executor = executor;
    this.stats = stats;
    threads = new BusyThreads(recording, stacks, executor);
  }

  void update(Load load, long now) {
    long total = load.started() + executor.started.sum();
    if (looked == 0 && executor.creator == null && recording.pools.isAttached()) {
      // What it ran before the attach does not count.
      started = total;
      finished = total - load.busy();
    }
    long fresh = Math.max(0, total - started);
    long elapsed = looked == 0 ? 0 : recording.clock.age(looked, now);
    long queuedBefore = backlog.tasks();
    started += fresh;
    stats.acquisitions.add(fresh);
    ages.update(fresh, load.queued(), now, this::waited);
    backlog = ages.read(now);
    saturated |=
        load.idle() <= 0
            && backlog.tasks() > 0
            && recording.clock.age(backlog.since(), now) >= recording.slowNanos;
    boolean full = backlog.tasks() > 0 || load.busy() >= load.limit();
    threads.update(saturated && full ? load.workers() : List.of(), now);
    unclaimed = full ? new BusyExecutor(stats, executor, threads.withoutIdle(load)) : null;
    if (saturated && Math.min(queuedBefore, backlog.tasks()) > 0) {
      stats.blame.charge(
          threads.shares(), (long) ((queuedBefore + backlog.tasks()) / 2.0 * elapsed));
    }
    countHolds((busy + load.busy()) / 2.0 * elapsed, started - load.busy());
    limit = load.limit();
    busy = load.busy();
    looked = now;
    executor.lookAgainAt(backlog.tasks() == 0 ? 0 : Looks.next(backlog.since(), now));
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

  /** The last reading, if it was busy. It refers to the threads, so it is not kept. */
  @Nullable BusyExecutor takeBusy() {
    BusyExecutor last = unclaimed;
    unclaimed = null;
    return last;
  }

  PermitCounts counts() {
    long free = Math.max(0, limit - busy);
    return new PermitCounts(limit, free, busy, free == 0 ? 1 : 0, 0, false, false);
  }

  Backlog backlog() {
    return saturated ? backlog : Backlog.NONE;
  }

  List<Holder> holders() {
    return threads.holders(stats);
  }
}
