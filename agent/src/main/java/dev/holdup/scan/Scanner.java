package dev.holdup.scan;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.KnownLocks;
import dev.holdup.record.events.Timings;
import dev.holdup.record.pools.Limits;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.ThreadCapture.Captured;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.limits.Borrowers;
import dev.holdup.scan.limits.BusyThreads;
import dev.holdup.scan.limits.ExecutorMeter;
import dev.holdup.scan.limits.ExecutorSource;
import dev.holdup.scan.limits.LimitSource;
import dev.holdup.scan.limits.ParkedBorrowers;
import dev.holdup.scan.limits.PreAttachPools;
import dev.holdup.scan.locks.AbandonedLocks;
import dev.holdup.scan.locks.BlockedThreads;
import dev.holdup.scan.locks.LockSource;
import dev.holdup.scan.locks.MonitorOwners;
import dev.holdup.scan.locks.ShortWaits;
import dev.holdup.scan.locks.UnhookedWaits;
import dev.holdup.scan.locks.UnrecordedHolds;
import dev.holdup.scan.locks.WaitNames;
import dev.holdup.scan.locks.Waiters;
import dev.holdup.scan.loops.LoopPoll;
import dev.holdup.scan.loops.LoopSource;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.scan.source.RecordedHolds;
import dev.holdup.scan.source.Sweep;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadTable;
import java.util.List;
import java.util.Objects;

/** The sources of the graph that hooks, polls and the limits' own counts feed, in their order. */
public final class Scanner implements GraphSource {
  private final Sweep sweep;
  private final RecordedHolds recorded;
  private final AbandonedLocks abandoned;
  private final UnhookedWaits unhooked;
  private final ParkedBorrowers parked;
  private final LoopSource loops;
  private final List<GraphSource> sources;

  public Scanner(
      ThreadTable threads,
      Places places,
      StatsTable stats,
      Names names,
      Limits limits,
      KnownLocks knownLocks,
      Adapters adapters,
      Clock clock,
      Timings timings,
      Health health,
      WaitNames waitNames,
      ShortWaits shortWaits,
      Sweep sweep,
      ThreadStacks stacks,
      StackCache stackCache,
      LoopPoll loopPoll) {
    this.sweep = sweep;
    recorded = new RecordedHolds(stacks);
    abandoned = new AbandonedLocks(health);
    unhooked = new UnhookedWaits(names, waitNames, clock);
    parked = new ParkedBorrowers(stats.tuning, threads, places, limits, adapters, clock, stacks);
    BlockedThreads blocked =
        new BlockedThreads(places, names, clock, waitNames, shortWaits, unhooked, stacks);
    ExecutorSource executors =
        new ExecutorSource(
            limits.executors,
            stats,
            adapters,
            names,
            clock,
            health,
            executor ->
                new ExecutorMeter(
                    executor,
                    new BusyThreads(executor, threads, places, stackCache),
                    clock,
                    timings.slowNanos,
                    limits.pools.isAttached()),
            () -> PreAttachPools.findExecutors(limits, adapters, clock));
    loops =
        new LoopSource(loopPoll, stackCache, clock, group -> executors.read(group, clock.now()));
    sources =
        List.of(
            new LockSource(
                threads,
                knownLocks,
                timings.demand,
                new Waiters(
                    threads,
                    places,
                    names,
                    limits.semaphores,
                    waitNames,
                    unhooked,
                    stacks,
                    blocked),
                recorded,
                new UnrecordedHolds(threads, places, stats, clock, stacks),
                new MonitorOwners(threads, names, clock, stacks),
                abandoned),
            parked,
            new Borrowers(threads, limits.pools, timings, stacks),
            new LimitSource(limits, places, timings.demand, sweep),
            executors,
            loops);
  }

  @Override
  public void addTo(GraphDraft graph) {
    if (!graph.isGlance()) {
      sweep.threads(
          recorded,
          graph.now,
          holder -> abandoned.add(Objects.requireNonNull(holder.lock()), holder));
    }
    sources.forEach(source -> source.addTo(graph));
  }

  /** See {@link LoopSource#look}. */
  public boolean lookAtLoops() {
    return loops.look();
  }

  /** Notes the threads that wait at an attach. */
  public void discover(List<Captured> threads) {
    unhooked.discover(threads);
  }

  /** Names their waits, once the sites of all classes and the pools are known. */
  public void nameDiscovered(List<Captured> threads) {
    unhooked.name();
    parked.discover(threads);
  }
}
