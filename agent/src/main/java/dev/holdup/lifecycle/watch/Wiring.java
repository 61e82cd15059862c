package dev.holdup.lifecycle.watch;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.TraceSource;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.HookRecorder;
import dev.holdup.record.KnownLocks;
import dev.holdup.record.ProbeRecorder;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.pools.Limits;
import dev.holdup.scan.locks.ShortWaits;
import dev.holdup.scan.locks.WaitNames;
import dev.holdup.scan.loops.LoopPoll;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Rewriting;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.site.Sites;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadTable;

/**
 * Makes the stores that the hooks write and the watchdog reads, and the recorders over them. Only
 * this package sees it whole. Every other class is given the parts that it needs.
 */
public final class Wiring {
  public final Clock clock;
  public final Health health;
  public final Adapters adapters;
  public final ThreadTable threads;
  public final StatsTable stats;
  public final Places places;
  public final Events events;
  public final HookRecorder recorder;
  public final ProbeRecorder probes;
  final SiteFinder finder;
  final Rewriting rewriting;
  final Names names;
  final Timings timings;
  final Limits limits;
  final KnownLocks knownLocks;
  final WaitNames waitNames;
  final ShortWaits shortWaits;
  final LoopPoll loops;

  /** The hooks outlive a detach, with their count of errors. */
  final int earlierHookErrors = Hooks.errors;

  /**
   * Makes them all.
   *
   * @param spans whether slow waits and holds are wanted as spans
   */
  public Wiring(
      Tuning tuning,
      Sites sites,
      SiteFinder finder,
      Rewriting rewriting,
      Adapters adapters,
      Clock clock,
      Health health,
      TraceSource traces,
      boolean spans) {
    this.clock = clock;
    this.health = health;
    this.adapters = adapters;
    this.finder = finder;
    this.rewriting = rewriting;
    threads = new ThreadTable(health);
    stats = new StatsTable(tuning, health);
    places = new Places(sites, stats, health);
    events = new Events(health);
    names = new Names(places, finder, tuning.scope());
    timings = new Timings(clock, events, health, traces, tuning.slow(), spans);
    limits = new Limits(places, threads, stats, names, clock, health, timings);
    knownLocks = new KnownLocks(threads, places, names, health);
    loops = new LoopPoll(limits.executors, threads, clock);
    waitNames = new WaitNames(tuning.kinds(), places, names, limits.semaphores, timings, events);
    shortWaits = new ShortWaits(places, names);
    recorder =
        new HookRecorder(
            threads,
            places,
            names,
            knownLocks,
            limits.semaphores,
            adapters,
            clock,
            timings,
            events);
    probes =
        new ProbeRecorder(threads, places, names, limits, adapters, clock, timings, events, health);
  }

  /** All loaded classes have been rewritten, so a frame that has no site has none to find. */
  public void markSitesKnown() {
    places.markComplete();
    knownLocks.resumeProbing();
  }
}
