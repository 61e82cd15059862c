package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Recorder;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Event;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.HoldStore;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Passes each hook's call on to the recorder of its kind of lock. */
public final class HookRecorder implements Recorder {
  /** The JDK's own locks show waits from this length, or from {@code slow} if that is less. */
  private static final long JDK_WAIT = 40 * Clock.MILLIS;

  private final ThreadTable threads;
  private final Places places;
  private final KnownLocks known;
  private final Clock clock;
  private final Timings timings;
  private final Events events;
  private final MonitorRecorder monitors;
  private final LockRecorder locks;
  private final SemaphoreCalls semaphoreCalls;
  private final PermitRecorder permits;

  public HookRecorder(
      ThreadTable threads,
      Places places,
      Names names,
      KnownLocks known,
      SemaphoreTable semaphores,
      Adapters adapters,
      Clock clock,
      Timings timings,
      Events events) {
    this.threads = threads;
    this.places = places;
    this.known = known;
    this.clock = clock;
    this.timings = timings;
    this.events = events;
    Nestings nestings = new Nestings(clock, timings, events);
    monitors = new MonitorRecorder(threads, places, clock, timings, nestings);
    locks = new LockRecorder(threads, places, names, known, clock, timings, events, nestings);
    semaphoreCalls = new SemaphoreCalls(places, names, semaphores, adapters, clock);
    permits = new PermitRecorder(threads, semaphores, semaphoreCalls, clock, timings, events);
    rehearse();
  }

  /** Links the JDK's code that hooks use, which would load classes on its first run. */
  @SuppressWarnings("UnnecessaryAsync") // Only its calls matter.
  private void rehearse() {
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
    Events queue = new Events(new Health(""));
    queue.add(new Event.SlowHold(scratch, 0, 0, 0, new Call("", null, null, null)));
    queue.poll();
  }

  @Override
  public long entering(@Nullable Object monitor, int site, int weight) {
    return monitors.entering(monitor, site, weight);
  }

  @Override
  public long entered(Object monitor, int site, long token) {
    return monitors.entered(monitor, site, token);
  }

  @Override
  public long enteredMethod(@Nullable Object monitor, int site, int weight) {
    return monitors.enteredMethod(monitor, site, weight);
  }

  @Override
  public void exited(@Nullable Object monitor, int site, long token) {
    monitors.exited(monitor, site, token);
  }

  @Override
  public void waiting(Object monitor) {
    monitors.waiting(monitor);
  }

  @Override
  public void waited(Object monitor) {
    monitors.waited(monitor);
  }

  @Override
  public void locking(Object sync, int site, int weight) {
    locks.announce(sync, site, weight);
  }

  @Override
  public void unlockingLate(Object sync, int mode, int site, long stamp) {
    Auditor auditor = events.auditor();
    if (stamp > 0) {
      locks.unlockingLate(sync, SyncInternals.kind(mode), site, stamp);
    } else if (auditor != null) {
      auditor.unlockingFrom(site);
    }
  }

  @Override
  public void keptLocked(Object sync, int mode, int site, long stamp) {
    if (stamp > 0) {
      locks.keptLocked(sync, SyncInternals.kind(mode), site, stamp);
    }
  }

  @Override
  public void introduce(Object sync, int site) {
    if (places.get(site) != null) {
      known.introduce(sync, site);
    }
  }

  @Override
  public void locked(Object sync, int mode, boolean bounded) {
    locks.locked(sync, SyncInternals.kind(mode), bounded);
  }

  @Override
  public void unlocking(Object sync, int mode) {
    locks.unlocking(sync, SyncInternals.kind(mode));
    Auditor auditor = events.auditor();
    if (auditor != null) {
      auditor.unlocking(sync, SyncInternals.kind(mode));
    }
  }

  @Override
  public void unlockRefused(Object sync, int mode) {
    locks.unlockRefused(sync, SyncInternals.kind(mode));
  }

  @Override
  public void awaiting(Object sync) {
    locks.idle(sync, true);
  }

  @Override
  public void awaited(Object sync) {
    locks.idle(sync, false);
  }

  @Override
  public void creating(int site, @Nullable String label) {
    ThreadState thread = threads.current();
    if (thread != null) {
      thread.announcement.ofPermits(null, site, null, label);
    }
  }

  @Override
  public void created(Object semaphore, Object sync, int count) {
    ThreadState thread = threads.current();
    if (thread != null) {
      semaphoreCalls.created(thread, semaphore, sync, count);
    }
  }

  @Override
  public void calling(
      Object sync,
      int site,
      @Nullable CallToken token,
      @Nullable String label,
      @Nullable Object owner) {
    ThreadState thread = threads.current();
    if (thread != null) {
      thread.announcement.ofPermits(sync, site, token, label);
      thread.announcement.owner(owner);
    }
  }

  @Override
  public void keptPermits(CallToken token, boolean thrown) {
    permits.kept(token, thrown);
  }

  @Override
  public void acquired(Object sync, int count, int weight) {
    permits.acquired(sync, count, weight);
  }

  @Override
  public void acquiredUntracked(int site) {
    Place place = places.get(site);
    if (place != null) {
      place.stats(Kind.SEMAPHORE).acquisitions.increment();
    }
  }

  @Override
  public void drained(Object sync, int count) {
    permits.drained(sync, count);
  }

  @Override
  public void releasing(Object sync, int count) {
    permits.releasing(sync, count);
  }

  @Override
  public void reduced(Object sync, int count) {
    permits.resized(sync, -(long) count);
  }

  @Override
  public void queueing(Object sync, int mode, int count, boolean timed) {
    if (mode == Hooks.PERMITS) {
      permits.queueing(sync, count, timed);
    } else {
      locks.queueing(sync, SyncInternals.kind(mode), timed);
    }
  }

  @Override
  public void dequeued(Object sync, int mode, int count, int code) {
    ThreadState thread = threads.currentIfAny();
    Wait wait = thread == null ? null : thread.endWait(sync);
    Outcome outcome = outcome(code);
    if (outcome != null && thread != null && wait != null) {
      waited(thread, wait, sync, count, outcome);
    } else if (outcome != null && mode == Hooks.PERMITS) {
      permits.countWithoutState(sync, outcome);
    }
  }

  private void waited(ThreadState thread, Wait wait, Object sync, int count, Outcome outcome) {
    long now = clock.now();
    Kind kind = wait.request.kind();
    LockStats stats = wait.stats();
    if (stats == null) {
      if (now - wait.since >= Math.min(JDK_WAIT, timings.slowNanos)) {
        Call call = new Call(thread.name(), null, CallStack.toKeep(null), timings.trace(thread));
        events.add(new Event.UnnamedWait(kind, wait.since, now, outcome, call, wait.behind()));
      }
      return;
    }
    if (kind == Kind.SEMAPHORE) {
      permits.dequeued(wait, sync, count, outcome, now);
    } else if (outcome == Outcome.ACQUIRED) {
      locks.dequeued(thread, wait, sync);
    }
    if (outcome != Outcome.ACQUIRED) {
      timings.failed(stats, outcome);
    }
    timings.waited(thread, wait, wait.since, now, outcome);
  }

  @Override
  public void refused(Object sync, int mode, int count, int code) {
    Outcome outcome = outcome(code);
    if (outcome != null && mode == Hooks.PERMITS) {
      permits.refused(sync, count, outcome);
    } else if (outcome != null) {
      locks.refused(sync, SyncInternals.kind(mode), outcome);
    }
  }

  private static @Nullable Outcome outcome(int code) {
    return switch (code) {
      case Hooks.ACQUIRED -> Outcome.ACQUIRED;
      case Hooks.TIMEOUT -> Outcome.TIMEOUT;
      case Hooks.REJECTED -> Outcome.REJECTED;
      case Hooks.INTERRUPTED -> Outcome.INTERRUPTED;
      default -> null;
    };
  }

  /**
   * Whether the hook inside a JDK method takes up an announcement of this call. For the self-test.
   */
  public boolean hears(Object sync, Runnable call) {
    ThreadState thread = threads.of(Thread.currentThread());
    if (thread == null) {
      return false;
    }
    boolean exempt = thread.isInAgent();
    thread.inAgent(false);
    thread.announcement.ofLock(sync, Integer.MAX_VALUE, 0);
    try {
      call.run();
      return thread.announcement.siteFor(sync) == 0;
    } finally {
      thread.announcement.clear();
      thread.inAgent(exempt);
    }
  }
}
