package dev.holdup.analysis.profile;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Profile;
import dev.holdup.record.events.Event;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps both views of the profile. A long wait is charged as it goes, so that one which never ends
 * shows too. What is left at its end, and every short wait, comes as a sample. For the watchdog.
 */
public final class Profiler {
  private static final int MOST_PATHS = Budget.PROFILE_PATHS.entries();
  private static final long CHARGED_EVERY = 250 * Clock.MILLIS;

  // As it ages, a waiter is looked at; failing that it takes another's path, and in the end its
  // line.
  private static final long LOOK_AFTER = 750 * Clock.MILLIS;
  private static final long BORROW_AFTER = 1500 * Clock.MILLIS;
  private static final long DO_WITHOUT_AFTER = 10 * Clock.SECONDS;

  /** A hold that is younger will probably be over before a stack could be taken. */
  private static final long YOUNGEST_HOLD = 50 * Clock.MILLIS;

  private static final int MOST_HOLDERS = 16;
  private static final int WAITERS_LOOKED_AT = 32;
  private static final List<String> QUEUED = List.of("[queued tasks]");

  private final StackCache stacks;
  private final CallPaths paths = new CallPaths();
  private final StandIns standIns = new StandIns();
  private final PathTotals waiters = new PathTotals(MOST_PATHS);
  private final PathTotals holders = new PathTotals(MOST_PATHS);
  private long nextLook;
  private long lastRound;

  public Profiler(StackCache stacks) {
    this.stacks = stacks;
  }

  public Profile read(Profile.View view) {
    return (view == Profile.View.WAITERS ? waiters : holders).read();
  }

  public void take(Event.WaitSample sample) {
    LockStats stats = sample.stats();
    List<String> path = paths.of(sample.call().place(), sample.call().stack());
    standIns.offer(stats, sample.call().place(), path);
    Call first = sample.firstHolder();
    List<List<String>> behind = sample.holderPaths();
    if (behind == null && first != null && (first.place() != null || first.stack() != null)) {
      behind = List.of(paths.of(first.place(), first.stack()));
    }
    charge(stats, path, behind == null ? List.of() : behind, (double) sample.nanos());
  }

  /** Charges the waits for these locks that have gone on for a while. */
  public void chargeWaits(WaitGraph graph) {
    long now = graph.now();
    List<Resource> locks = graph.contended().stream().filter(Profiler::counts).toList();
    if (now >= nextLook && !locks.isEmpty()) {
      nextLook = now + CHARGED_EVERY / 2;
      takeStacks(locks, now);
    }
    for (Resource lock : locks) {
      List<List<String>> behind = paths(lock.holders());
      List<Waiter> due = new ArrayList<>();
      for (Waiter waiter : lock.waiters()) {
        if (!behind.isEmpty()) {
          waiter.pending().holderPaths(behind);
        }
        if (waiter.counted() && now - waiter.pending().profiledUntil() >= CHARGED_EVERY) {
          due.add(waiter);
        }
      }
      charge(due, behind, now);
    }
  }

  private static boolean counts(Resource lock) {
    LockStats stats = lock.stats();
    return stats != null && !stats.mayBeSignal() && !stats.options.ignore();
  }

  private void takeStacks(List<Resource> locks, long now) {
    Stream<Wanted> holding =
        locks.stream()
            .flatMap(lock -> lock.holders().stream().limit(2))
            .filter(holder -> holder.stack() == null && now - holder.since() >= YOUNGEST_HOLD)
            .flatMap(holder -> Stream.ofNullable(Wanted.of(holder)));
    Stream<Wanted> waiting =
        locks.stream()
            .flatMap(
                lock ->
                    lock.waiters().stream()
                        .filter(one -> now - one.since() >= LOOK_AFTER && one.stopsItsThread())
                        .filter(one -> stacks.of(one) == null)
                        .limit(WAITERS_LOOKED_AT))
            .map(Wanted::of);
    stacks.take(Stream.concat(holding, waiting), Need.PROFILE);
  }

  private List<List<String>> paths(List<Holder> all) {
    return all.stream()
        .limit(MOST_HOLDERS)
        .map(holder -> paths.of(holder.place(), stacks.acquire(holder)))
        .filter(path -> !path.equals(CallPaths.UNKNOWN))
        .toList();
  }

  private void charge(List<Waiter> due, List<List<String>> behind, long now) {
    record Part(LockStats stats, List<String> path) {}
    Map<Part, Double> parts = new HashMap<>();
    for (Waiter waiter : due) {
      LockStats stats = waiter.stats();
      List<String> path = stats == null ? null : path(waiter, stats, now - waiter.since());
      if (stats != null && path != null && !waiter.pending().isOver()) {
        parts.merge(
            new Part(stats, path), (double) waiter.pending().takeUnprofiled(now), Double::sum);
      }
    }
    parts.forEach((part, nanos) -> charge(part.stats, part.path, behind, nanos));
  }

  /** Null while it is better left to its end, which brings its own stack at no pause. */
  private @Nullable List<String> path(Waiter waiter, LockStats stats, long age) {
    CallStack stack = stacks.of(waiter);
    if (stack != null) {
      List<String> own = paths.of(waiter.place(), stack);
      standIns.offer(stats, waiter.place(), own);
      return own;
    }
    List<String> other = age < BORROW_AFTER ? null : standIns.next(stats, waiter.place());
    return other != null || age < DO_WITHOUT_AFTER ? other : paths.of(waiter.place(), null);
  }

  /** Charges the executors' queues since the last call. A task has no stack until it runs. */
  public void chargeQueues(WaitGraph graph) {
    long elapsed = graph.now() - lastRound;
    lastRound = graph.now();
    graph
        .backlogs()
        .forEach(
            (stats, backlog) -> {
              List<Holder> busy =
                  graph.holders().stream()
                      .filter(holder -> stats.equals(holder.stats()) && holder.stack() != null)
                      .toList();
              double nanos =
                  (double) backlog.tasks() * Math.min(elapsed, graph.now() - backlog.since());
              charge(stats, QUEUED, paths(busy), nanos);
            });
  }

  private void charge(LockStats stats, List<String> path, List<List<String>> behind, double nanos) {
    waiters.add(path, stats.name, nanos);
    List<List<String>> blamed = behind.isEmpty() ? List.of(paths.of(stats.likelyHolder())) : behind;
    blamed.forEach(holder -> holders.add(holder, stats.name, nanos / blamed.size()));
  }
}
