package dev.holdup.stall;

import dev.holdup.diagnose.LeftBehind;
import dev.holdup.follow.Await;
import dev.holdup.follow.Followed;
import dev.holdup.follow.Target;
import dev.holdup.follow.Tie;
import dev.holdup.model.Kind;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.ReturnPattern.Reach;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One scan's waits, by name and by thread. */
final class Lines {
  /** A thread's wait, and who is in the way at that very instance. */
  record Step(Line line, Waiter waiter, Blockers blockers) {}

  private final LeftBehind left;
  private final Map<LockStats, Line> byName = new LinkedHashMap<>();
  private final Map<ThreadState, Step> byThread = new HashMap<>();

  Lines(Scan scan, Followed followed, List<LockStats> refusing, LeftBehind left) {
    this.left = left;
    IdentityHashMap<Target, Blockers> targets = new IdentityHashMap<>();
    for (Await await : followed.awaits().values()) {
      add(
          await.target().stats(),
          await.waiter(),
          targets.computeIfAbsent(await.target(), this::add));
    }
    // A wait for a pool comes before the same thread's wait for one of that pool's own locks.
    scan.contended().stream()
        .sorted(Comparator.comparing(lock -> lock.limit() == null))
        .forEach(lock -> add(lock, followed));
    scan.backlogs()
        .forEach(
            (stats, backlog) -> {
              Line line = line(stats);
              line.queued = Math.max(line.queued, backlog.tasks());
              line.since = Math.min(line.since, backlog.since());
            });
    followed.workers().forEach((stats, workers) -> line(stats).blockers.add(workers, false));
    addRefusing(scan, refusing);
    scan.limits().forEach(this::noteHandovers);
  }

  private void noteHandovers(LimitReading limit) {
    Line line = byName.get(limit.stats());
    if (line != null && !limit.holders().isEmpty()) {
      boolean inCalls =
          limit.holders().stream()
              .allMatch(
                  one ->
                      one.call().hasIdentity()
                          || (one.call() == CallState.RUNNING && limit.pattern().returnedInCall()));
      line.mayHandOn |= !inCalls;
      line.handsOn |=
          !inCalls
              && line.stats.kind == Kind.SEMAPHORE
              && limit.pattern().reach() == Reach.ANYWHERE;
    }
  }

  private Line line(LockStats stats) {
    return byName.computeIfAbsent(stats, Line::new);
  }

  private Blockers add(Target target) {
    Blockers blockers = new Blockers();
    blockers.add(target.holders(), target.tie() == Tie.GUESSED);
    Line line = line(target.stats());
    line.blockers.add(blockers);
    line.queued = Math.max(line.queued, target.queued());
    return blockers;
  }

  private void add(ContendedLock lock, Followed followed) {
    LockStats stats = lock.stats();
    if (stats == null || lock.isSignal() || stats.mayBeSignal() || stats.options.ignore()) {
      return;
    }
    Blockers blockers = new Blockers();
    lock.holders().forEach(holder -> blockers.add(holder, left));
    blockers.add(followed.likelyHolders().getOrDefault(stats, List.of()), true);
    for (Waiter waiter : lock.waiters()) {
      // A thread that only takes its lock back counts once somebody is known to be in its way.
      if (waiter.counted() || !blockers.threads.isEmpty()) {
        add(stats, waiter, blockers);
      }
    }
    line(stats).blockers.add(blockers);
  }

  private void add(LockStats stats, Waiter waiter, Blockers blockers) {
    Line line = line(stats);
    if (!waiter.stopsItsThread()
        || byThread.putIfAbsent(waiter.thread(), new Step(line, waiter, blockers)) == null) {
      line.add(waiter);
    }
  }

  /** A name that only turns callers away has no waiter to lead to it. */
  private void addRefusing(Scan scan, List<LockStats> names) {
    Set<LockStats> refusing = new HashSet<>();
    for (LockStats stats : names) {
      if (stats.hasHolds()
          && !stats.mayBeSignal()
          && (stats.kind != Kind.SEMAPHORE || scan.permits().containsKey(stats))
          && !stats.options.ignore()
          && line(stats).blockers.threads.isEmpty()
          && line(stats).blockers.abandoned.isEmpty()) {
        refusing.add(stats);
      }
    }
    for (Holder holder : scan.holders()) {
      LockStats stats = holder.stats();
      if (stats != null && refusing.contains(stats)) {
        line(stats).blockers.add(holder, left);
      }
    }
  }

  Collection<Line> all() {
    return byName.values();
  }

  @Nullable Step of(ThreadState thread) {
    return byThread.get(thread);
  }
}
