package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A graph's waits, grouped by name and looked up by thread. */
final class WaitQueues {
  /** A thread's wait, and who is in the way at that very instance. */
  record Step(WaitQueue queue, Waiter waiter, Blockers blockers) {}

  private final Verdicts verdicts;
  private final long now;
  private final Map<LockStats, WaitQueue> byName = new LinkedHashMap<>();
  private final Map<ThreadState, Step> byThread = new HashMap<>();

  WaitQueues(WaitGraph graph, List<LockStats> refusing, Verdicts verdicts) {
    this.verdicts = verdicts;
    now = graph.now();
    graph.followed().forEach(this::add);
    // A wait for a pool comes before the same thread's wait for one of that pool's own locks.
    graph.contended().stream()
        .sorted(Comparator.comparing(lock -> lock.limit() == null))
        .forEach(this::add);
    graph
        .backlogs()
        .forEach(
            (stats, backlog) -> {
              WaitQueue queue = queue(stats);
              queue.queued = Math.max(queue.queued, backlog.tasks());
              queue.since = Math.min(queue.since, backlog.since());
            });

    graph.blockedLoops().forEach(this::addBlockedLoops);
    addRefusing(graph, refusing);
    graph.limits().forEach(this::noteHandovers);
  }

  private void addBlockedLoops(LockStats group, long since) {
    WaitQueue queue = queue(group);
    queue.blockedLoops = true;
    queue.since = since;
  }

  private void noteHandovers(LimitReading limit) {
    WaitQueue queue = byName.get(limit.stats());
    if (queue != null && !limit.holders().isEmpty()) {
      boolean inCalls =
          limit.holders().stream()
              .allMatch(
                  one ->
                      one.state().hasIdentity()
                          || one.state() == HoldState.AT_WORK
                          || (one.state() == HoldState.IN_CALL
                              && limit.pattern().returnedInCall()));
      queue.mayHandOn |= !inCalls;
      queue.handsOn |=
          !inCalls
              && queue.stats.kind == Kind.SEMAPHORE
              && limit.pattern().reach() == Reach.ANYWHERE;
    }
  }

  private WaitQueue queue(LockStats stats) {
    return byName.computeIfAbsent(stats, WaitQueue::new);
  }

  private void add(Resource resource) {
    LockStats stats = resource.stats();
    if (stats == null || resource.isSignal() || stats.mayBeSignal() || stats.options.ignore()) {
      return;
    }
    WaitQueue queue = queue(stats);
    Blockers blockers = new Blockers();
    Set<ThreadState> passing =
        resource.waiters().stream()
            .filter(waiter -> waiter.stopsItsThread() && (waiter.isOver() || waiter.since() >= now))
            .map(Waiter::thread)
            .collect(Collectors.toSet());
    // Threads go on while a graph is made. One that has come or gone meanwhile may be in both
    // lists, and is not waiting for itself.
    resource.holders().stream()
        .filter(holder -> !passing.contains(holder.thread()))
        .forEach(holder -> blockers.add(holder, verdicts));
    resource.guesses().forEach(holder -> blockers.add(holder, verdicts));
    queue.blockers.add(blockers);
    queue.queued = Math.max(queue.queued, resource.queued());
    queue.requests |= resource.reason() == Reason.REQUEST_QUEUED;
    // A thread's queued call is among the pool's waiters already, if a hook has seen it.
    boolean twice =
        resource.reason() == Reason.CALL_QUEUED && resource.certainty() != Certainty.GUESSED;
    for (Waiter waiter : resource.waiters()) {
      // A thread that only takes its lock back counts once somebody is known to be in its way.
      if ((waiter.counted() || !blockers.threads.isEmpty())
          && (!waiter.stopsItsThread()
              || byThread.putIfAbsent(waiter.thread(), new Step(queue, waiter, blockers)) == null)
          && !twice) {
        queue.add(waiter);
      }
    }
  }

  /** A name that only turns callers away has no waiter to lead to it. */
  private void addRefusing(WaitGraph graph, List<LockStats> names) {
    Set<LockStats> refusing = new HashSet<>();
    for (LockStats stats : names) {
      if (stats.hasHolds()
          && !stats.mayBeSignal()
          && (stats.kind != Kind.SEMAPHORE || graph.permits().containsKey(stats))
          && !stats.options.ignore()
          && queue(stats).blockers.threads.isEmpty()
          && queue(stats).blockers.abandoned.isEmpty()) {
        refusing.add(stats);
      }
    }
    for (Holder holder : graph.holders()) {
      LockStats stats = holder.stats();
      if (stats != null && refusing.contains(stats)) {
        queue(stats).blockers.add(holder, verdicts);
      }
    }
  }

  Collection<WaitQueue> all() {
    return byName.values();
  }

  @Nullable Step of(ThreadState thread) {
    return byThread.get(thread);
  }
}
