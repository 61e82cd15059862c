package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.hooks.Hooks;
import dev.holdup.record.events.Timings;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.BlockingHold;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.PolledWait;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import org.jspecify.annotations.Nullable;

/**
 * Records the entries of monitors that are sampled, and the entries and exits that the coarse clock
 * has overtaken. {@link Monitors} describes the tokens.
 */
final class MonitorRecorder {
  private static final long RECORDED = -1;
  private static final int LAST_HOLDS = 256;

  private final ThreadTable threads;
  private final Places places;
  private final Clock clock;
  private final Timings timings;
  private final Nestings nestings;

  /** By name, lossily: the latest hold, until its exit hook has run. */
  private final @Nullable Hold[] lastHolds = new Hold[LAST_HOLDS];

  MonitorRecorder(
      ThreadTable threads, Places places, Clock clock, Timings timings, Nestings nestings) {
    this.threads = threads;
    this.places = places;
    this.clock = clock;
    this.timings = timings;
    this.nestings = nestings;
  }

  /** A sampled block's token is its weight, negated, until it has entered. */
  long entering(@Nullable Object monitor, int site, int weight) {
    Place place = monitor == null || Thread.holdsLock(monitor) ? null : watched(site, monitor);
    if (monitor == null || place == null) {
      return 0;
    }
    LockStats stats = place.stats(Kind.MONITOR);
    ThreadState thread = weight > 0 ? threads.current() : threads.currentIfAny();
    if (thread != null && weight == 0) {
      nestings.taken(thread, monitor, place, stats, 0);
    }
    if (thread == null || weight == 0) {
      return Hooks.tick;
    }
    Hold stale = thread.holds.find(monitor, Kind.MONITOR);
    if (stale != null) {
      // An overflow in its exit hook left it behind: the thread does not hold this monitor.
      stale.end();
    }
    Wait.Request request = new Wait.Request(monitor, Kind.MONITOR, 1, false);
    thread.beginWait(new Wait(request, clock.now()).name(stats, place));
    return -weight;
  }

  long entered(Object monitor, int site, long token) {
    Place place = watched(site, monitor);
    ThreadState thread = place == null ? null : threads.current();
    if (place == null || thread == null) {
      return 0;
    }
    long now = clock.now();
    if (token > 0) {
      overtaken(thread, place, token, now);
      return Hooks.tick;
    }
    Wait wait = thread.endWait(monitor);
    if (wait != null && now - wait.since >= Timings.SHORTEST_WAIT) {
      long stamp = token == -1 ? 0 : clock.stampAt(wait.since);
      if (stamp == 0 || clock.atLeast(stamp, now) >= Clock.LONG) {
        timings.waited(thread, wait, wait.since, now, Outcome.ACQUIRED);
      } else {
        // Among samples it would count too seldom, so it counts as an unsampled one does.
        overtaken(thread, place, stamp, now);
      }
    }
    return open(thread, monitor, place, (int) -token);
  }

  /** A tick fell between a hot block's two entry hooks. */
  private void overtaken(ThreadState thread, Place place, long stamp, long now) {
    long atLeast = clock.atLeast(stamp, now);
    PolledWait polled = takePolled(thread);
    if (atLeast >= Timings.SHORTEST_WAIT) {
      long period = clock.period(stamp);
      Wait wait = polled != null ? polled : new PolledWait(now - atLeast, period);
      timings.glimpsed(thread, wait.name(place.stats(Kind.MONITOR), place), atLeast, period, now);
    }
  }

  /** Ends the wait that a poll found this thread in. Returns it, unless the poll has ended it. */
  private static @Nullable PolledWait takePolled(ThreadState thread) {
    PolledWait polled = thread.polled();
    if (polled != null) {
      thread.polled(null);
    }
    return polled != null && polled.end() ? polled : null;
  }

  long enteredMethod(@Nullable Object object, int site, int weight) {
    ThreadState thread = weight > 0 ? threads.current() : threads.currentIfAny();
    if (thread == null || (weight == 0 && thread.polled() == null && thread.holds.size() == 0)) {
      return Hooks.tick;
    }
    Place place = watched(site, object);
    if (place == null) {
      return 0;
    }
    LockStats stats = place.stats(Kind.MONITOR);
    // Before Java 5 a class file cannot name its own class; there is one such monitor to a name.
    Object monitor = object != null ? object : stats;
    PolledWait polled = thread.polled();
    if (polled != null && wasBlockedHere(polled, object, stats) && takePolled(thread) != null) {
      long now = clock.now();
      timings.glimpsed(thread, polled.name(stats, place), now - polled.since, polled.period, now);
    }
    boolean reentry = thread.holds.find(monitor, Kind.MONITOR) != null;
    if (weight == 1) {
      place.reentries.learn(reentry);
    }
    if (reentry) {
      return 0;
    }
    if (weight == 0) {
      nestings.taken(thread, monitor, place, stats, 0);
    }
    return weight == 0 || (weight > 1 && !place.reentries.drawFirstEntry(weight))
        ? Hooks.tick
        : open(thread, monitor, place, weight);
  }

  /** Whether the wait was for this method, and not in some code of the JDK just before. */
  @SuppressWarnings("ReferenceEquality") // Totals are identities.
  private static boolean wasBlockedHere(
      PolledWait wait, @Nullable Object monitor, LockStats stats) {
    if (wait.isReentering() || wait.isSuperseded()) {
      return false;
    }
    LockStats named = wait.stats();
    return named == stats
        || ((named == null || named.isOutsideTheJdk())
            && (monitor == null || SyncInternals.isInflated(monitor)));
  }

  private long open(ThreadState thread, Object monitor, Place place, int weight) {
    LockStats stats = place.stats(Kind.MONITOR);
    stats.acquisitions.add(weight);
    stats.likelyHolder(place.site.function());
    nestings.taken(thread, monitor, place, stats, weight);
    Hold hold = new Hold(new Hold.Start(thread, monitor, stats, place, Hooks.tick, weight));
    threads.list(hold);
    // No stack: a monitor is held by a frame, so its holder's stack always shows where.
    timings.open(hold, null);
    // A block's exit hook comes after the exit, and waking this thread often preempts that one.
    Hold before = lastHolds[slot(stats)];
    if (before != null && before.lock() == monitor && !before.isSuspended()) {
      before.succeededAt(hold.since());
    }
    lastHolds[slot(stats)] = hold;
    return RECORDED;
  }

  private static int slot(LockStats stats) {
    return stats.name.hashCode() & (LAST_HOLDS - 1);
  }

  @SuppressWarnings("ReferenceEquality") // Holds are identities.
  void exited(@Nullable Object object, int site, long token) {
    long now = clock.now();
    if (token > 0 && clock.atLeast(token, now) < Clock.LONG) {
      return;
    }
    Place place = watched(site, object);
    ThreadState thread = place == null ? null : threads.current();
    if (place == null || thread == null) {
      return;
    }
    LockStats stats = place.stats(Kind.MONITOR);
    Object monitor = object != null ? object : stats;
    Hold hold = thread.holds.find(monitor, Kind.MONITOR);
    if (token > 0 && hold == null && !isReentry(place, monitor)) {
      BlockingHold seen = thread.blocking();
      boolean current = seen != null && !seen.isOver() && seen.since >= token;
      timings.closeUnrecorded(thread, monitor, stats, token, now, current ? seen : null);
    } else if (token < 0 && hold != null) {
      try {
        timings.closeHold(hold, stats.sampler, hold.endedBy(now));
      } finally {
        endWithInner(thread, hold);
        lastHolds[slot(stats)] = lastHolds[slot(stats)] == hold ? null : lastHolds[slot(stats)];
      }
    }
  }

  /** A method's exit hook runs while its monitor is still held, and so cannot tell. */
  private static boolean isReentry(Place place, Object monitor) {
    return place.site.operation() == Operation.BLOCK && Thread.holdsLock(monitor);
  }

  /** Monitors nest, so any entered after this one were left behind by an overflow. */
  private static void endWithInner(ThreadState thread, Hold hold) {
    for (int i = thread.holds.size() - 1; i >= 0 && !hold.isOver(); i--) {
      Hold inner = thread.holds.at(i);
      if (inner != null && inner.stats.kind == Kind.MONITOR) {
        inner.end();
      }
    }
    thread.holds.prune();
  }

  void waiting(Object monitor) {
    ThreadState thread = threads.current();
    if (thread == null) {
      return;
    }
    thread.idle(true);
    long now = clock.now();
    Hold hold = thread.holds.find(monitor, Kind.MONITOR);
    if (hold != null) {
      hold.suspend(clock, now);
    } else {
      thread.recentWaits().begin(monitor, now);
    }
  }

  void waited(Object monitor) {
    ThreadState thread = threads.currentIfAny();
    if (thread == null) {
      return;
    }
    // A notified thread shows as blocked until it has the monitor again, which is not a wait.
    takePolled(thread);
    boolean announced = thread.isIdle();
    thread.idle(false);
    long now = clock.now();
    Hold hold = thread.holds.find(monitor, Kind.MONITOR);
    if (hold != null) {
      hold.resume(now);
    } else if (announced) {
      thread.recentWaits().end(now);
    }
  }

  private @Nullable Place watched(int site, @Nullable Object monitor) {
    Place at = places.get(site);
    Place place = at == null ? null : places.locking(at, monitor);
    if (place == null || place.stats(Kind.MONITOR).options.ignore()) {
      return null;
    }
    place.stats(Kind.MONITOR).use(true);
    return place;
  }
}
