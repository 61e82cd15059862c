package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.clock.Need;
import dev.holdup.graph.Resource;
import dev.holdup.graph.Waiter;
import dev.holdup.model.Outcome;
import dev.holdup.permits.Limit;
import dev.holdup.pools.Attempt;
import dev.holdup.pools.Pending;
import dev.holdup.pools.PendingTable;
import dev.holdup.pools.PoolTable;
import dev.holdup.pools.WatchedPool;
import dev.holdup.record.Event;
import dev.holdup.record.Timings;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.state.ThreadTable;
import dev.holdup.stats.LockStats;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Finds all who wait for a pool or a stamped lock, and who is in their way. */
final class Borrowers implements GraphSource {

  /** A thread that has woken may take this long to reach its hook. */
  private static final long GRACE = Clock.SECONDS;

  private record Line(Limit limit, int key) {}

  private final ThreadTable threads;
  private final PoolTable pools;
  private final Timings timings;
  private final ThreadStacks stacks;
  private final PendingTable pending;

  /** When each thread that a hook saw queue was first found no longer parked. */
  private Map<Attempt, Long> woken = new HashMap<>();

  Borrowers(ThreadTable threads, PoolTable pools, Timings timings, ThreadStacks stacks) {
    this.threads = threads;
    this.pools = pools;
    this.timings = timings;
    this.stacks = stacks;
    pending = pools.pending;
  }

  @Override
  public void addTo(GraphDraft graph) {
    long now = graph.now;
    Map<Line, Resource> lines = new LinkedHashMap<>();
    if (!pools.isEmpty()) {
      threads.forEach(
          thread -> {
            for (Attempt one = Attempt.of(thread); one != null; one = one.outer()) {
              if (one.pending() == null) {
                add(lines, one, now);
              }
            }
          });
    }
    Map<Attempt, Long> before = woken;
    woken = new HashMap<>();
    long youngest = 0;
    for (Pending entry : pending.list()) {
      youngest = Math.max(youngest, entry.attempt.since);
      if (entry.refersTo(null)) {
        pending.end(entry.attempt);
      } else if (!entry.isThread() || isStillParked(entry, graph.effort)) {
        add(lines, entry.attempt, now);
      } else {
        noteWoken(entry, before.getOrDefault(entry.attempt, now), now);
      }
    }
    pending.lookAt(Looks.next(youngest, now));
    lines.forEach(
        (line, lock) -> lock.holders().addAll(line.limit.holders(line.key, lock.oldestWait())));
    graph.contended.addAll(lines.values());
  }

  private static void add(Map<Line, Resource> lines, Attempt attempt, long now) {
    if (!attempt.isOver() && attempt.isWait(now)) {
      WatchedPool pool = attempt.limit instanceof WatchedPool its ? its : null;
      if (pool != null) {
        pool.markWanted(now);
      }
      lines
          .computeIfAbsent(new Line(attempt.limit, attempt.key), any -> Resource.of(pool))
          .waiters()
          .add(Waiter.of(attempt.thread, attempt, attempt.stats(), attempt.place()));
    }
  }

  private boolean isStillParked(Pending entry, Effort effort) {
    Attempt attempt = entry.attempt;
    Thread thread = attempt.thread.get();
    Object blocker = entry.blocker.get();
    if (thread == null
        || !AllThreads.isWaiting(thread)
        || LockSupport.getBlocker(thread) != blocker) {
      return false;
    }
    if (!(attempt.limit instanceof WatchedPool pool)) {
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
  private void noteWoken(Pending entry, long since, long now) {
    Attempt attempt = entry.attempt;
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
