package dev.holdup.lifecycle.watch;

import dev.holdup.audit.Audit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceSource;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.hooks.Cells;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Monitors;
import dev.holdup.hooks.Probes;
import dev.holdup.hooks.Slot;
import dev.holdup.hooks.Syncs;
import dev.holdup.instrument.sites.ClassFileReturnFinder;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.limits.PreAttachPools;
import dev.holdup.state.site.Rewriting;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.site.Sites;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Everything between the hooks and the snapshot, from start to detach. */
public final class Watch implements AutoCloseable {
  /**
   * How the agent runs.
   *
   * @param attached whether the application was running before it
   * @param spans whether slow waits and holds are wanted as spans
   */
  public record Mode(boolean attached, boolean spans) {}

  private static final long GRACE_AT_EXIT = 500 * Clock.MILLIS;

  private final Mode mode;
  private final Wiring parts;

  private final LoadedClasses classes = new LoadedClasses();
  private final Watchdog watchdog;

  public Watch(
      Tuning tuning,
      Sites sites,
      SiteFinder finder,
      Rewriting rewriting,
      Adapters adapters,
      Health health,
      Log log,
      Listener listener,
      TraceSource traces,
      Mode mode) {
    this.mode = mode;
    Preload.RECORDERS.run();
    parts =
        new Wiring(
            tuning,
            sites,
            finder,
            rewriting,
            adapters,
            new Clock(System::nanoTime),
            health,
            traces,
            mode.spans);
    watchdog = new Watchdog(parts, classes, listener, log);
  }

  /** Lets the hooks record. Call it before any class is rewritten. */
  public void start() {
    if (mode.attached) {
      // Finds the threads that are waiting already.
      parts.limits.pools.markAttached();
      watchdog.rounds().beginAttach();
      watchdog.start();
    }
    Hooks.recorder = parts.recorder;
    Probes.listener = parts.probes;
  }

  /** An agent before this one may have started the common pool, which then grows no more. */
  private void findEarlyWorkers() {
    List<Thread> threads = new ArrayList<>();
    new AllThreads().forEachPlatform(threads::add);
    for (Thread thread : threads) {
      if (thread instanceof ForkJoinWorkerThread) {
        PreAttachPools.findExecutors(parts.limits, parts.adapters, parts.clock);
        return;
      }
    }
  }

  /**
   * Has the loaded classes rewritten, and then catches up with what is older than the agent.
   *
   * @throws IllegalStateException if the hooks in the JDK's classes do not answer
   */
  public void install(Instrumentation jvm, Runnable rewrite) {
    PreAttachPools pools =
        mode.attached
            ? new PreAttachPools(
                parts.limits,
                parts.adapters,
                parts.clock,
                List.<Class<?>>of(jvm.getAllLoadedClasses()))
            : null;
    BackgroundTask preload = BackgroundTask.start(Preload.WATCHDOG::run);
    rewrite.run();
    preload.finish();
    if (parts.stats.tuning.kinds().contains(Kind.SEMAPHORE)) {
      Semaphore semaphore = new Semaphore(1);
      require(
          parts.recorder.hears(
              Objects.requireNonNull(Syncs.ofSemaphore(semaphore)),
              semaphore::acquireUninterruptibly),
          "Semaphore");
    }
    if (parts.stats.tuning.kinds().contains(Kind.REENTRANT_LOCK)) {
      ReentrantLock lock = new ReentrantLock();
      require(
          parts.recorder.hears(Objects.requireNonNull(Syncs.ofLock(lock)), lock::lock),
          "ReentrantLock");
    }
    classes.use(jvm);
    if (pools != null) {
      pools.finish();
      catchUp(watchdog.rounds());
    } else {
      parts.markSitesKnown();
      findEarlyWorkers();
      // Not sooner, since its thread begins by loading classes that the start can do without.
      watchdog.start();
    }
  }

  private void catchUp(Rounds rounds) {
    rounds.finishAttach();
    // Long enough for blocked threads to be found and named, and for a cycle to be seen twice.
    for (int look = 0;
        look < 3 && (look == 0 || Monitors.anyBlocked || rounds.isUnsure());
        look++) {
      LockSupport.parkNanos(look == 0 ? 2 * Clock.LONGEST : 110 * Clock.MILLIS);
      watchdog.look();
    }
  }

  private static void require(boolean heard, String type) {
    if (!heard) {
      throw new IllegalStateException(
          "the self-test failed: the hook in "
              + type
              + " does not run. Another agent may have replaced that class; put Holdup's flag last");
    }
  }

  /** Ends all sampling but that of monitors, for good. Call it once. */
  public Audit audit() {
    Preload.AUDIT.run();
    parts.stats.stopSampling();
    Audit audit =
        new Audit(
            parts.threads,
            parts.places,
            parts.limits,
            parts.adapters,
            parts.events,
            parts.health,
            watchdog::look,
            () -> new ClassFileReturnFinder(classes::named));
    watchdog.rounds().audit(audit);
    // It shuts the slots of the semaphores that were hot.
    watchdog.look();
    return audit;
  }

  /**
   * The JVM is exiting. Later snapshots list what is still out, once busy threads have had a
   * moment.
   */
  public void noteExit() {
    long exit = parts.clock.now();
    Rounds rounds = watchdog.rounds();
    boolean anyOut = rounds.noteOutAtExit(exit);
    // Where one look takes longer than that, the time that is left belongs to the report.
    long left = exit + GRACE_AT_EXIT - parts.clock.now();
    if (anyOut && left > 0) {
      LockSupport.parkNanos(left);
      rounds.noteOutAtExit(exit);
    }
  }

  /** Tells the listeners how each incident stands as the agent stops. */
  public void stopIncidents() {
    watchdog.roundsIfAny().ifPresent(Rounds::stopIncidents);
  }

  /** Whether any lock has a name yet. */
  public boolean hasSeenLocks() {
    return !parts.stats.all().isEmpty();
  }

  /** How things stand now. Any of the agent's threads may ask, and waits for the watchdog. */
  public Snapshot snapshot() {
    return watchdog.snapshot();
  }

  /** The same, or the last one while the JVM is at rest. */
  public Snapshot recentSnapshot() {
    return watchdog.recentSnapshot();
  }

  /** The profile since the start. Like a snapshot, it waits for the watchdog. */
  public Profile profile(Profile.View view) {
    watchdog.snapshot();
    return watchdog.rounds().profile(view);
  }

  @Override
  public void close() {
    if (Hooks.recorder == parts.recorder) {
      Hooks.recorder = null;
      Hooks.announcedToken = 0;
      Probes.listener = null;
    }
    watchdog.stop();
    Slot.withdrawAll();
    Cells.clear();
    Monitors.anyBlocked = false;
    Hooks.nextSite = parts.places.sites.next();
    Probes.nextProbe = parts.adapters.next();
    Arrays.fill(Hooks.HALVINGS, (byte) 0);
  }
}
