package dev.holdup.record;

import dev.holdup.adapters.Adapters;
import dev.holdup.clock.Clock;
import dev.holdup.config.Tuning;
import dev.holdup.hooks.Hooks;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Outcome;
import dev.holdup.model.TraceContext;
import dev.holdup.model.TraceSource;
import dev.holdup.permits.SemaphoreTable;
import dev.holdup.pools.ExecutorTable;
import dev.holdup.pools.PoolTable;
import dev.holdup.pools.StampTable;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.site.Callers;
import dev.holdup.site.Place;
import dev.holdup.site.Places;
import dev.holdup.site.Site.Operation;
import dev.holdup.site.SiteFinder;
import dev.holdup.site.Sites;
import dev.holdup.state.HoldStore;
import dev.holdup.state.ThreadState;
import dev.holdup.state.ThreadTable;
import dev.holdup.state.Wait;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Everything that the hooks of one agent write and its watchdog reads. */
public final class Recording {
  public final Tuning tuning;
  public final Clock clock;
  public final Health health;
  public final ThreadTable threads;
  public final StatsTable stats;
  public final Places places;
  public final Events events;
  public final WaitSamples samples;
  public final Demand demand = new Demand();
  public final SemaphoreTable semaphores;
  public final Adapters adapters;
  public final PoolTable pools;
  public final ExecutorTable executors;
  public final StampTable stamps;
  public final KnownLocks knownLocks;
  public final Timings timings;
  public final long slowNanos;

  /** Whether slow waits and holds become spans. */
  public final boolean spans;

  private final Callers callers;
  private final TraceSource traces;
  private int hookErrors = Hooks.errors;
  private volatile boolean sitesKnown;
  private volatile @Nullable Auditor auditor;

  /** Set by a thread that queues, and taken by the poll. */
  private volatile boolean anyQueued;

  public Recording(
      Tuning tuning,
      Sites sites,
      SiteFinder finder,
      Adapters adapters,
      Clock clock,
      Health health,
      TraceSource traces,
      boolean spans) {
    this.tuning = tuning;
    this.clock = clock;
    this.health = health;
    this.traces = traces;
    this.spans = spans;
    slowNanos = tuning.slow().toNanos();
    threads = new ThreadTable(health);
    stats = new StatsTable(tuning, health);
    places = new Places(sites, stats, health);
    events = new Events(health);
    samples = new WaitSamples(events);
    callers = new Callers(tuning.scope());
    timings = new Timings(this);
    semaphores = new SemaphoreTable(sites, stats, health, timings);
    this.adapters = adapters;
    pools = new PoolTable(stats, places, finder, clock, health);
    executors = new ExecutorTable(health);
    stamps = new StampTable(health);
    knownLocks = new KnownLocks(this);
    rehearse();
  }

  /** Links the JDK's code that hooks use, which would load classes on its first run. */
  @SuppressWarnings("UnnecessaryAsync") // Only its calls matter.
  private void rehearse() {
    callers.find();
    CallStack.here().sharedCaller(CallStack.here());
    CallStack.toKeep(null);
    HoldStore.haveRoom(true);
    clock.epochNanos(clock.now());
    LockStats scratch = StatsTable.unlisted(Kind.SEMAPHORE);
    scratch.blame.charge(StatsTable.OTHER, 1);
    scratch.acquisitions.increment();
    scratch.unmatched.addAndGet(1);
    scratch.waits.add(1, 1);
    scratch.failed(Outcome.REJECTED);
    AtomicBoolean flag = new AtomicBoolean();
    flag.compareAndSet(flag.getAndSet(true), false);
    Events queue = new Events(health);
    queue.add(new Event.SlowHold(scratch, 0, 0, 0, new Call("", null, null, null)));
    queue.poll();
  }

  /** False while classes are still being rewritten, when a frame's site may not be known yet. */
  public boolean areSitesKnown() {
    return sitesKnown;
  }

  public void markSitesKnown() {
    sitesKnown = true;
    knownLocks.resumeProbing();
  }

  /** For the watchdog: counts what the hooks have swallowed since the last call, or the start. */
  public void countHookErrors() {
    int errors = Hooks.errors;
    health.add(Health.Count.ERRORS_RECORDER, Math.max(0, errors - hookErrors));
    hookErrors = Math.max(errors, hookErrors);
  }

  /** Null unless tests are audited. */
  @Nullable Auditor auditor() {
    return auditor;
  }

  /** From now on only monitors are sampled, and this one hears of all other calls. */
  public void audit(Auditor hearer) {
    stats.stopSampling();
    auditor = hearer;
    Hooks.announcedToken = -1;
  }

  /** The current thread is about to park. */
  void queue(ThreadState thread, Wait wait) {
    thread.beginWait(wait);
    markQueued();
  }

  public void markQueued() {
    if (!anyQueued) {
      anyQueued = true;
    }
  }

  public boolean isAnyQueued() {
    return anyQueued;
  }

  /** Whether any thread has been marked as queued since this was last asked. */
  public boolean takeQueued() {
    boolean any = anyQueued;
    if (any) {
      anyQueued = false;
    }
    return any;
  }

  /** The application's current span. Reading it runs the application's code, which may lock. */
  @Nullable TraceContext trace(ThreadState thread) {
    thread.inAgent(true);
    try {
      return traces.current();
    } finally {
      thread.inAgent(false);
    }
  }

  Callers.@Nullable Caller caller(ThreadState thread) {
    thread.inAgent(true);
    try {
      return callers.find();
    } finally {
      thread.inAgent(false);
    }
  }

  /** The place of a caller in the application's code. */
  @Nullable Place place(Callers.@Nullable Caller caller, Operation operation) {
    return caller == null || caller.origin() != Callers.Origin.APPLICATION
        ? null
        : places.at(caller.frame(), caller.type(), caller.bci(), operation);
  }
}
