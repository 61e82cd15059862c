package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.clock.Sampler;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.hooks.Cells;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Syncs;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Event;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.BlockingHold;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import org.jspecify.annotations.Nullable;

/**
 * Records the calls of reentrant, read and write locks that do not get by with a token. A lock has
 * no state of its own here: its holds are its holders', and its name comes with each call.
 */
final class LockRecorder {
  /**
   * An attempt that did not succeed at once.
   *
   * @param raced whether a hot site found the lock free, and so announced nothing. The place is
   *     then only the last that named the lock.
   */
  private record Contention(Place place, int weight, boolean raced) {}

  private final ThreadTable threads;
  private final Places places;
  private final Names names;
  private final KnownLocks known;
  private final Clock clock;
  private final Timings timings;
  private final Events events;
  private final Nestings nestings;

  /** Whether any lock has been held with no record: by way of a token, or in unchanged code. */
  private volatile boolean anyTokens;

  LockRecorder(
      ThreadTable threads,
      Places places,
      Names names,
      KnownLocks known,
      Clock clock,
      Timings timings,
      Events events,
      Nestings nestings) {
    this.threads = threads;
    this.places = places;
    this.names = names;
    this.known = known;
    this.clock = clock;
    this.timings = timings;
    this.events = events;
    this.nestings = nestings;
  }

  void announce(Object sync, int site, int weight) {
    Place place = places.get(site);
    if (place == null) {
      return;
    }
    if (Syncs.hashBits(sync) == 0 && weight == Hooks.UNDRAWN && place.wasEverHot()) {
      // Probing sends every new lock this way, and must not go on doing so to a hot site.
      known.spendProbe();
    }
    ThreadState thread = threads.current();
    if (thread != null) {
      thread.announcement.ofLock(sync, site, weight);
    }
  }

  private @Nullable Place announced(@Nullable ThreadState thread, Object sync) {
    return thread == null ? null : places.get(thread.announcement.siteFor(sync));
  }

  void locked(Object sync, Kind kind, boolean bounded) {
    ThreadState thread = threads.currentIfAny();
    try {
      Place place = announced(thread, sync);
      if (thread != null && place != null) {
        known.announced(sync, place, place.sampler(kind).isHot(), false);
        taken(thread, sync, kind, place, thread.announcement.weight(), bounded);
        return;
      }
      place = places.get(known.siteOf(sync, kind, false));
      ThreadState made = place == null || !known.isWatched(sync) ? null : threads.current();
      if (place != null && made != null) {
        taken(made, sync, kind, place, Hooks.UNDRAWN, bounded);
      }
    } finally {
      if (thread != null && thread.announcement.siteFor(sync) != 0) {
        thread.announcement.clear();
      }
    }
  }

  private void taken(
      ThreadState thread, Object sync, Kind kind, Place place, int drawn, boolean bounded) {
    LockStats stats = place.stats(kind);
    Auditor auditor = events.auditor();
    if (auditor != null) {
      auditor.locked(sync, stats, place);
    }
    if (stats.options.ignore() || holdCount(sync, kind) != 1) {
      return;
    }
    Hold stale = thread.holds.find(sync, kind);
    if (stale != null) {
      // An overflow in the hook of its unlock left it behind.
      stale.end();
    }
    Sampler sampler = place.sampler(kind);
    int weight = sampler.weigh(drawn);
    if (weight > 0) {
      stats.use(true);
      stats.acquisitions.add(weight);
    }
    if (!anyTokens && (sampler.isHot() || place.isUnchanged())) {
      anyTokens = true;
    }
    if (weight > 1 || !stats.isBusy()) {
      stats.likelyHolder(place.site.function());
    }
    if (!bounded && (weight > 0 || drawn == 0)) {
      nestings.taken(thread, sync, place, stats, weight);
    }
    Hold hold = new Hold(new Hold.Start(thread, sync, stats, place, Hooks.tick, weight));
    list(hold, sync);
    if (weight > 0) {
      // At a higher rate the site is sampled, and keptLocked takes the stack.
      boolean callersMatter = !stats.isBusy() && !sampler.isHot() && places.leavesLocked(place);
      timings.open(hold, Place.stack(place, stats, callersMatter));
    }
  }

  private void list(Hold hold, Object sync) {
    threads.list(hold);
    hold.watching(hold.thread.announcement.keepWatching(sync));
  }

  private static int holdCount(Object sync, Kind kind) {
    return SyncInternals.holdCount(sync, kind, Thread.currentThread());
  }

  void unlocking(Object sync, Kind kind) {
    ThreadState thread = threads.currentIfAny();
    if (thread == null) {
      return;
    }
    Hold hold = thread.holds.find(sync, kind);
    Hold found = found(thread, sync, kind);
    // Read first: the bookkeeping would otherwise count as holding, times the sample's weight.
    long now = hold != null && (hold.weight > 0 || hold.stamp != Hooks.tick) ? clock.now() : 0;
    int count = hold == null && found == null ? 0 : holdCount(sync, kind);
    if (count > 1) {
      return;
    }
    if (found != null) {
      found.end();
    }
    if (hold != null) {
      try {
        if (count == 1 && now != 0 && hold.place != null) {
          timings.closeHold(hold, hold.place.sampler(kind), now);
        }
      } finally {
        hold.end();
        thread.holds.prune();
      }
    }
  }

  private static @Nullable Hold found(ThreadState thread, Object sync, Kind kind) {
    for (Hold hold : thread.found()) {
      if (hold.lock() == sync && hold.stats.kind == kind) {
        return hold;
      }
    }
    return null;
  }

  void unlockingLate(Object sync, Kind kind, int site, long stamp) {
    long now = clock.now();
    Place place = clock.atLeast(stamp, now) < Clock.LONG ? null : places.get(site);
    ThreadState thread = place == null ? null : threads.current();
    if (place == null || thread == null || !isHeldByToken(thread, sync, kind, place)) {
      return;
    }
    Hold found = found(thread, sync, kind);
    BlockingHold blocking = found == null ? null : found.blocking();
    if (blocking == null && timings.demand.since(stamp + Clock.LONGEST, sync)) {
      blocking = new BlockingHold(stamp, new Call(thread.name(), place, null, null));
    }
    timings.closeUnrecorded(thread, sync, place.stats(kind), stamp, now, blocking);
  }

  /** The method that took the lock is ending, or takes another at the same line. */
  void keptLocked(Object sync, Kind kind, int site, long stamp) {
    Place place = holdCount(sync, kind) == 0 ? null : places.get(site);
    ThreadState thread = place == null ? null : threads.current();
    if (place != null
        && thread != null
        && thread.holds.find(sync, kind) == null
        && !place.stats(kind).options.ignore()) {
      Hold hold = new Hold(new Hold.Start(thread, sync, place.stats(kind), place, stamp, 0));
      hold.stack(hold.stats.affordsStack(true, Hooks.tick) ? CallStack.asIfAt(place) : null);
      list(hold, sync);
      Hold found = found(thread, sync, kind);
      if (found != null) {
        found.end();
      }
    }
  }

  /** A token is given before the attempt, which may have failed, or have been a re-entry. */
  private static boolean isHeldByToken(ThreadState thread, Object sync, Kind kind, Place place) {
    return holdCount(sync, kind) == 1
        && thread.holds.find(sync, kind) == null
        && !place.stats(kind).options.ignore();
  }

  void unlockRefused(Object sync, Kind kind) {
    ThreadState thread = threads.current();
    Place place = thread == null ? null : names.placeOfCaller(thread, Operation.UNLOCK);
    if (thread == null || place == null) {
      return;
    }
    Place naming = place.site.field() ? null : places.get(known.lastSite(sync));
    LockStats stats = (naming == null ? place : naming).stats(kind);
    if (stats.options.ignore()) {
      return;
    }
    stats.use(true);
    stats.unmatched.incrementAndGet();
    Auditor auditor = events.auditor();
    if (auditor != null) {
      auditor.refused(stats, place);
    }
    Thread owner = Syncs.owner(sync);
    Call call =
        new Call(thread.name(), place, Place.stack(place, stats, false), timings.trace(thread));
    events.add(
        new Event.UnlockByNonOwner(stats, call, owner == null ? null : ThreadState.nameOf(owner)));
  }

  /** Null unless the lock is the application's. */
  private @Nullable Contention attempt(Object sync, Kind kind) {
    ThreadState thread = threads.currentIfAny();
    Place place = announced(thread, sync);
    if (thread != null && place != null) {
      int weight = thread.announcement.weight();
      thread.announcement.clear();
      known.announced(sync, place, place.sampler(kind).isHot(), true);
      return new Contention(place, weight, false);
    }
    int opened = kind == Kind.READ_LOCK ? 0 : Cells.site(sync, Thread.currentThread());
    if (opened != 0 && holdCount(sync, kind) == 0) {
      // It lost the race for a lock that looked free. Its hold will be recorded from here on.
      Cells.close(sync);
      place = places.get(opened);
      if (place != null) {
        known.announced(sync, place, place.sampler(kind).isHot(), true);
        return new Contention(place, 0, false);
      }
    }
    place = places.get(known.siteOf(sync, kind, true));
    boolean raced = !known.isWatched(sync);
    return place == null ? null : new Contention(place, raced ? 0 : Hooks.UNDRAWN, raced);
  }

  void queueing(Object sync, Kind kind, boolean timed) {
    Contention attempt = attempt(sync, kind);
    LockStats stats = attempt == null ? null : attempt.place.stats(kind);
    boolean unwatched =
        stats == null ? known.lastSite(sync) == KnownLocks.UNWATCHED : stats.options.ignore();
    ThreadState thread = unwatched ? null : threads.current();
    if (thread == null) {
      return;
    }
    Wait wait = new Wait(new Wait.Request(sync, kind, 1, timed), clock.now());
    if (attempt != null && stats != null) {
      stats.use(true);
      wait.name(stats, attempt.raced ? null : attempt.place).attempt(attempt);
      noteHolder(wait, sync, kind);
      timings.demand.note(sync, wait.since);
    }
    threads.queue(thread, wait);
  }

  private void noteHolder(Wait wait, Object sync, Kind kind) {
    Thread owner = Syncs.owner(sync);
    ThreadState holder = owner == null ? null : threads.peek(owner);
    Kind held = kind == Kind.READ_LOCK ? Kind.WRITE_LOCK : kind;
    wait.firstBehind(holder, holder == null ? null : holder.holds.find(sync, held));
  }

  /** The attempt that queued has got the lock. */
  void dequeued(ThreadState thread, Wait wait, Object sync) {
    if (wait.attempt() instanceof Contention attempt) {
      taken(thread, sync, wait.request.kind(), attempt.place, attempt.weight, wait.request.timed());
    }
  }

  void refused(Object sync, Kind kind, Outcome outcome) {
    Contention attempt = attempt(sync, kind);
    if (attempt != null) {
      LockStats stats = attempt.place.stats(kind);
      stats.use(true);
      timings.failed(stats, outcome);
      if (outcome == Outcome.REJECTED) {
        timings.demand.note(sync, clock.now());
      }
    }
  }

  /** The thread enters or leaves {@code Condition.await}. */
  void idle(Object sync, boolean entering) {

    ThreadState thread =
        anyTokens && entering && !ThreadTable.isExempt(Thread.currentThread())
            ? threads.current()
            : threads.currentIfAny();
    if (thread == null) {
      return;
    }
    boolean announced = thread.isIdle();
    thread.idle(entering);
    long now = clock.now();
    for (int i = 0; i < thread.holds.size(); i++) {
      Hold hold = thread.holds.at(i);
      if (hold != null && hold.lock() == sync && entering) {
        hold.suspend(clock, now);
      } else if (hold != null && hold.lock() == sync) {
        hold.resume(now);
      }
    }
    for (Hold found : thread.found()) {
      if (found.lock() == sync) {
        found.end();
      }
    }
    if (anyTokens && entering) {
      thread.recentWaits().begin(sync, now);
    } else if (anyTokens && announced) {
      thread.recentWaits().end(now);
    }
  }
}
