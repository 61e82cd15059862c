package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.model.Outcome;
import dev.holdup.pools.Attempt;
import dev.holdup.pools.Lender;
import dev.holdup.pools.Pending;
import dev.holdup.pools.PendingTable;
import dev.holdup.pools.WatchedPool;
import dev.holdup.record.Event;
import dev.holdup.record.Recording;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.stats.LockStats;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Finds all who wait for a pool or a stamped lock, and who is in their way. */
final class Borrowers {

  /** A thread that has woken may take this long to reach its hook. */
  private static final long GRACE = Clock.SECONDS;

  private record Line(Lender lender, int key) {}

  private final Recording recording;
  private final PendingTable pending;
  private final ThreadStacks stacks;

  /** When each thread that a hook saw queue was first found no longer parked. */
  private Map<Attempt, Long> woken = new HashMap<>();

  Borrowers(Recording recording, ThreadStacks stacks) {
    this.recording = recording;
    this.pending = recording.pools.pending;
    this.stacks = stacks;
  }

  List<ContendedLock> find(long now, Effort effort) {
    Map<Line, ContendedLock> lines = new LinkedHashMap<>();
    if (!recording.pools.isEmpty()) {
      recording.threads.forEach(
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
      } else if (!entry.isThread() || isStillParked(entry, effort)) {
        add(lines, entry.attempt, now);
      } else {
        noteWoken(entry, before.getOrDefault(entry.attempt, now), now);
      }
    }
    pending.lookAt(Looks.next(youngest, now));
    lines.forEach(
        (line, lock) -> lock.holders().addAll(line.lender.inTheWay(line.key, lock.oldestWait())));
    return lines.values().stream().map(ContendedLock::finished).toList();
  }

  private static void add(Map<Line, ContendedLock> lines, Attempt attempt, long now) {
    if (!attempt.isOver() && attempt.isWait(now)) {
      WatchedPool pool = attempt.lender instanceof WatchedPool its ? its : null;
      if (pool != null) {
        pool.markWanted(now);
      }
      lines
          .computeIfAbsent(new Line(attempt.lender, attempt.key), any -> ContendedLock.of(pool))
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
    if (!(attempt.lender instanceof WatchedPool pool)) {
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
      recording.timings.observed(
          new Event.SlowWait(stats, attempt.since, since, outcome, call, attempt.behind()));
    }
  }
}
