package dev.holdup.analysis.profile;

import dev.holdup.analysis.profile.StandIns.Origin;
import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.UserText;
import dev.holdup.record.events.Event;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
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
 *
 * <p>Each wait is charged to both views, so they add up to the same time.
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

  private static final int WAITERS_LOOKED_AT = 32;
  private static final Origin QUEUED = new Origin(List.of("[queued tasks]"), "[queued tasks]");

  /** Hears which endpoints have waited or been refused, as {@code Class.method}. */
  public interface Endpoints {
    void waited(LockStats stats, String endpoint, double nanos);

    void refused(LockStats stats, String endpoint);
  }

  private final StackCache stacks;
  private final Places places;
  private final Endpoints endpoints;
  private final CallPaths paths = new CallPaths();
  private final HolderPaths holderPaths;
  private final StandIns standIns = new StandIns();
  private final PathTotals waiters = new PathTotals(MOST_PATHS);
  private final PathTotals holders = new PathTotals(MOST_PATHS);
  private long nextLook;
  private long lastRound;

  public Profiler(StackCache stacks, Places places, Endpoints endpoints) {
    this.stacks = stacks;
    this.places = places;
    this.endpoints = endpoints;
    holderPaths = new HolderPaths(stacks, paths);
  }

  public Profile read(Profile.View view) {
    return (view == Profile.View.WAITERS ? waiters : holders).read();
  }

  public void take(Event.Refusal refusal) {
    endpoints.refused(refusal.stats(), endpoint(CallStack.ifKept(refusal.stack())));
  }

  private Origin origin(LockStats stats, @Nullable Place place, @Nullable CallStack stack) {
    return new Origin(paths.of(stats, place, stack), endpoint(stack));
  }

  private String endpoint(@Nullable CallStack stack) {
    StackTraceElement frame = stack == null ? null : Where.endpoint(stack);
    return frame == null ? Where.UNKNOWN.function() : UserText.cut(places.function(frame));
  }

  public void take(Event.WaitSample sample) {
    LockStats stats = sample.stats();
    Origin origin = origin(stats, sample.call().place(), sample.call().stack());
    standIns.offer(stats, sample.call().place(), origin);
    Call first = sample.firstHolder();
    List<List<String>> behind = sample.holderPaths();
    if (behind == null && first != null && (first.place() != null || first.stack() != null)) {
      behind = List.of(holderPaths.standIn(stats, paths.of(stats, first.place(), first.stack())));
    }
    charge(stats, origin, behind == null ? List.of() : behind, (double) sample.nanos());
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
      List<List<String>> behind = holderPaths.of(lock.holders(), graph);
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
    stacks.take(
        Stream.of(holding, holderPaths.due(locks, now), waiting).flatMap(some -> some),
        Need.PROFILE);
  }

  private void charge(List<Waiter> due, List<List<String>> behind, long now) {
    record Part(LockStats stats, Origin origin) {}
    Map<Part, Double> parts = new HashMap<>();
    for (Waiter waiter : due) {
      LockStats stats = waiter.stats();
      Origin origin = stats == null ? null : origin(waiter, stats, now - waiter.since());
      if (stats != null && origin != null && !waiter.pending().isOver()) {
        parts.merge(
            new Part(stats, origin), (double) waiter.pending().takeUnprofiled(now), Double::sum);
      }
    }
    parts.forEach((part, nanos) -> charge(part.stats, part.origin, behind, nanos));
  }

  /** Null while it is better left to its end, which brings its own stack at no pause. */
  private @Nullable Origin origin(Waiter waiter, LockStats stats, long age) {
    CallStack stack = stacks.of(waiter);
    if (stack != null) {
      Origin own = origin(stats, waiter.place(), stack);
      standIns.offer(stats, waiter.place(), own);
      return own;
    }
    Origin other = age < BORROW_AFTER ? null : standIns.next(stats, waiter.place());
    return other != null || age < DO_WITHOUT_AFTER ? other : origin(stats, waiter.place(), null);
  }

  /**
   * Charges the executors' queues since the last call. A task has no stack until it runs, so it
   * takes that of a thread that waits for it, if any does.
   */
  public void chargeQueues(WaitGraph graph) {
    long elapsed = graph.now() - lastRound;
    lastRound = graph.now();
    graph
        .backlogs()
        .forEach(
            (stats, backlog) -> {
              List<Holder> busy =
                  graph.holders().stream().filter(holder -> stats.equals(holder.stats())).toList();
              double nanos =
                  (double) backlog.tasks() * Math.min(elapsed, graph.now() - backlog.since());
              List<List<String>> behind = holderPaths.of(busy, graph);
              List<Waiter> awaiting =
                  graph.followed().stream()
                      .filter(queue -> stats.equals(queue.name()))
                      .flatMap(queue -> queue.waiters().stream())
                      .toList();
              List<CallStack> seen =
                  awaiting.stream()
                      .flatMap(waiter -> Stream.ofNullable(stacks.of(waiter)))
                      .limit(WAITERS_LOOKED_AT)
                      .toList();
              double awaited = nanos * Math.min(1, (double) awaiting.size() / backlog.tasks());
              seen.forEach(
                  stack ->
                      charge(stats, origin(stats, null, stack), behind, awaited / seen.size()));
              // Waiters that have no stack just now say nothing of who suffers, so the others'
              // shares stand.
              chargePaths(stats, QUEUED.path(), behind, seen.isEmpty() ? awaited : 0);
              charge(stats, QUEUED, behind, nanos - awaited);
            });
  }

  private void charge(LockStats stats, Origin origin, List<List<String>> behind, double nanos) {
    endpoints.waited(stats, origin.endpoint(), nanos);
    chargePaths(stats, origin.path(), behind, nanos);
  }

  private void chargePaths(
      LockStats stats, List<String> path, List<List<String>> behind, double nanos) {
    waiters.add(path, stats.name, nanos);
    List<List<String>> blamed =
        behind.isEmpty()
            ? List.of(holderPaths.standIn(stats, paths.of(stats, stats.likelyHolder())))
            : behind;
    blamed.forEach(holder -> holders.add(holder, stats.name, nanos / blamed.size()));
  }
}
