package dev.holdup.scan.limits;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Outcome;
import dev.holdup.record.events.Event;
import dev.holdup.record.events.Timings;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.record.pools.PendingBorrow;
import dev.holdup.record.pools.PendingBorrows;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.record.pools.PoolTable;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.Effort;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Finds all who wait for a pool or a stamped lock, and who is in their way. */
public final class Borrowers implements GraphSource {

  /** A thread that has woken may take this long to reach its hook. */
  private static final long GRACE = Clock.SECONDS;

  private record Queue(Limit limit, int key) {}

  private final ThreadTable threads;
  private final PoolTable pools;
  private final Timings timings;
  private final ThreadStacks stacks;
  private final PendingBorrows pending;

  /** When each thread that a hook saw queue was first found no longer parked. */
  private Map<BorrowAttempt, Long> woken = new HashMap<>();

  public Borrowers(ThreadTable threads, PoolTable pools, Timings timings, ThreadStacks stacks) {
    this.threads = threads;
    this.pools = pools;
    this.timings = timings;
    this.stacks = stacks;
    pending = pools.pending;
  }

  @Override
  public void addTo(GraphDraft graph) {
    long now = graph.now;
    Map<Queue, Resource> queues = new LinkedHashMap<>();
    if (!pools.isEmpty()) {
      threads.forEach(
          thread -> {
            for (BorrowAttempt one = BorrowAttempt.of(thread); one != null; one = one.outer()) {
              if (one.pending() == null) {
                add(queues, one, now);
              }
            }
          });
    }
    Map<BorrowAttempt, Long> before = woken;
    woken = new HashMap<>();
    long youngest = 0;
    for (PendingBorrow entry : pending.list()) {
      youngest = Math.max(youngest, entry.attempt.since);
      if (entry.refersTo(null)) {
        pending.end(entry.attempt);
      } else if (!entry.isThread() || isStillParked(entry, graph.effort)) {
        add(queues, entry.attempt, now);
      } else {
        noteWoken(entry, before.getOrDefault(entry.attempt, now), now);
      }
    }
    pending.lookAt(Backoff.next(youngest, now));
    queues.forEach(
        (queue, lock) -> lock.holders().addAll(queue.limit.holders(queue.key, lock.oldestWait())));
    graph.contended.addAll(queues.values());
  }

  private static void add(Map<Queue, Resource> queues, BorrowAttempt attempt, long now) {
    if (!attempt.isOver() && attempt.isWait(now)) {
      PoolLimit pool = attempt.limit instanceof PoolLimit its ? its : null;
      if (pool != null) {
        pool.markWanted(now);
        pool.queued(attempt, now);
      }
      queues
          .computeIfAbsent(new Queue(attempt.limit, attempt.key), any -> Resource.of(pool))
          .waiters()
          .add(Waiter.of(attempt.thread, attempt, attempt.stats(), attempt.place()));
    }
  }

  private boolean isStillParked(PendingBorrow entry, Effort effort) {
    BorrowAttempt attempt = entry.attempt;
    Thread thread = attempt.thread.get();
    Object blocker = entry.blocker.get();
    if (thread == null
        || !AllThreads.isWaiting(thread)
        || LockSupport.getBlocker(thread) != blocker) {
      return false;
    }
    if (!(attempt.limit instanceof PoolLimit pool)) {
      return true;
    }
    // In Object.wait a thread has no blocker, and only its stack tells one wait from the next.
    CallStack stack =
        blocker != null || effort == Effort.GLANCE ? null : stacks.of(attempt.thread, Need.DETAIL);
    return attempt.thread.borrowing() == null
        && (stack == null || Arrays.stream(stack.frames()).anyMatch(pool.adapter::waitsIn));
  }

  /**
   * A call that a hook saw begin, and none saw end, has thrown. How any other ended is not known.
   */
  private void noteWoken(PendingBorrow entry, long since, long now) {
    BorrowAttempt attempt = entry.attempt;
    LockStats stats = attempt.stats();
    if (!entry.found && now - since < GRACE) {
      woken.put(attempt, since);
    } else if (pending.end(attempt) && stats != null) {
      Outcome outcome = entry.found ? Outcome.ACQUIRED : Outcome.INTERRUPTED;
      if (!entry.found) {
        stats.failed(outcome);
      }
      Call call = new Call(attempt.thread.name(), attempt.place(), attempt.stack(), null);
      timings.observed(
          new Event.SlowWait(stats, attempt.since, since, outcome, call, attempt.behind()));
    }
  }
}
