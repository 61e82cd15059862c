package dev.holdup.record;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.clock.Sampler;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Stamps;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.jdk.StampedViews;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.PermitHold;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.record.pools.Limits;
import dev.holdup.record.pools.PendingBorrows;
import dev.holdup.record.pools.StampedLimit;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import org.jspecify.annotations.Nullable;

/** Records the calls of stamped locks. As with other locks, the name comes with each call. */
final class StampRecorder {
  private final ThreadTable threads;
  private final Places places;
  private final Names names;
  private final Limits limits;
  private final Clock clock;
  private final Timings timings;
  private final Events events;
  private final PendingBorrows pending;
  private final RateLimit walks = Rate.WALKS_FOR_STAMPED_VIEWS.limit();

  StampRecorder(
      ThreadTable threads,
      Places places,
      Names names,
      Limits limits,
      Clock clock,
      Timings timings,
      Events events) {
    this.threads = threads;
    this.places = places;
    this.names = names;
    this.limits = limits;
    this.clock = clock;
    this.timings = timings;
    this.events = events;
    pending = limits.pools.pending;
  }

  private @Nullable Place watched(int site, Kind kind) {
    Place place = places.get(site);
    return place == null || place.stats(kind).options.ignore() ? null : place;
  }

  void wanted(Object lock, int mode, int site, boolean timed) {
    Kind kind = SyncInternals.kind(mode);
    Place place = watched(site, kind);
    ThreadState thread = place == null ? null : threads.current();
    StampedLimit stamps = thread == null ? null : limits.stampsOf(lock);
    if (place != null && thread != null && stamps != null) {
      endWait(thread, null, Outcome.INTERRUPTED);
      BorrowAttempt attempt = new BorrowAttempt(stamps, kind, thread, 0, timed, clock.now());
      place.stats(kind).use(true);
      attempt.name(place.stats(kind), place);
      timings.demand.note(stamps, attempt.since);
      pending.park(attempt, lock, false);
    }
  }

  /**
   * Ends the thread's wait, and returns whether it had one for this lock. Any other has ended by an
   * exception, after which no hook runs; the watchdog times that one better, if it comes first.
   */
  private boolean endWait(
      @Nullable ThreadState thread, @Nullable StampedLimit stamps, Outcome outcome) {
    BorrowAttempt attempt = thread == null ? null : pending.find(thread);
    LockStats stats = attempt == null ? null : attempt.stats();
    if (attempt == null || stats == null || !pending.end(attempt)) {
      return false;
    }
    boolean same = attempt.limit == stamps;
    if (same) {
      timings.waited(attempt.thread, attempt, null, attempt.since, clock.now(), outcome);
    }
    if (attempt.limit instanceof StampedLimit && (!same || outcome != Outcome.ACQUIRED)) {
      timings.failed(stats, same ? outcome : Outcome.INTERRUPTED);
    }
    return same;
  }

  void given(Object lock, int mode, int site, boolean taken) {
    answered(lock, mode, site, taken ? Outcome.ACQUIRED : Outcome.TIMEOUT);
  }

  private void answered(Object lock, int mode, int site, Outcome outcome) {
    Kind kind = SyncInternals.kind(mode);
    Place place = watched(site, kind);
    if (place == null) {
      return;
    }
    StampedLimit stamps = limits.stampsOf(lock);
    boolean waited = !pending.isEmpty() && endWait(threads.currentIfAny(), stamps, outcome);
    int weight = outcome == Outcome.ACQUIRED ? place.sampler(kind).weigh(Hooks.UNDRAWN) : 0;
    if (weight > 0) {
      taken(stamps, mode, place, weight);
    } else if (outcome == Outcome.ACQUIRED && stamps != null) {
      stamps.takenQuietly(mode, place);
    } else if (outcome != Outcome.ACQUIRED && !waited) {
      place.stats(kind).use(true);
      timings.failed(place.stats(kind), outcome == Outcome.TIMEOUT ? Outcome.REJECTED : outcome);
      timings.demand.note(stamps != null ? stamps : lock, clock.now());
    }
  }

  private void taken(@Nullable StampedLimit stamps, int mode, Place place, int weight) {
    Kind kind = SyncInternals.kind(mode);
    LockStats stats = place.stats(kind);
    stats.use(true);
    stats.acquisitions.add(weight);
    stats.likelyHolder(place.site.function());
    ThreadState thread = stamps == null ? null : threads.current();
    if (stamps != null && thread != null) {
      PermitHold loan =
          new PermitHold(new Hold.Start(thread, stamps, stats, place, Hooks.tick, weight), 1, null);
      stamps.taken(mode, loan);
      Auditor auditor = events.auditor();
      if (auditor != null) {
        auditor.stamped(stamps, stats, place);
      }
      timings.open(loan, Place.stack(place, stats, false));
    } else {
      // With no hold to time, only its rate can make the site hot.
      place.sampler(kind).timed(0, weight);
    }
  }

  void returned(Object lock, int mode) {
    StampedLimit stamps = limits.stamps.find(lock);
    Auditor auditor = events.auditor();
    if (auditor != null && stamps != null) {
      auditor.returned(stamps, SyncInternals.kind(mode));
    }
    ThreadState thread = stamps == null || stamps.returnQuietly(mode) ? null : threads.current();
    if (stamps != null && thread != null) {
      long now = clock.now();
      Hold loan = stamps.takeBack(mode, thread);
      if (loan != null && loan.place != null) {
        timings.closeLoan(loan, loan.place.sampler(loan.stats.kind), now);
      }
    }
  }

  /** Returns whether the call has a place, and is to be recorded at its end. */
  boolean beforeView(Object lock, Probe probe, @Nullable Object argument) {
    int mode = StampedViews.mode(probe);
    if (probe.purpose() == Probe.Purpose.UNLOCK_VIEW) {
      Stamps.unlocking(lock, mode);
      return false;
    }
    StampedLimit stamps = limits.stampsOf(lock);
    Place place = stamps == null ? null : viewedAt(stamps, SyncInternals.kind(mode));
    if (place != null) {
      Stamps.locking(lock, mode, place.id, StampedViews.timeout(probe, argument));
    }
    return place != null;
  }

  /** From the stack, unless the place that was found last is hot. */
  private @Nullable Place viewedAt(StampedLimit stamps, Kind kind) {
    Place last = stamps.viewedAt();
    Sampler sampler = last == null ? null : last.sampler(kind);
    ThreadState thread =
        (sampler == null || !sampler.isHot()) && walks.take(Hooks.tick) ? threads.current() : null;
    Place place = thread == null ? null : names.placeOfCaller(thread, Operation.LOCK);
    if (place != null) {
      stamps.viewedAt(place);
    }
    return place != null ? place : last;
  }

  void afterView(Object lock, Probe probe, boolean taken, @Nullable Throwable thrown) {
    StampedLimit stamps = limits.stamps.find(lock);
    Place place = stamps == null ? null : stamps.viewedAt();
    if (place != null) {
      Outcome failure = thrown != null ? Outcome.INTERRUPTED : Outcome.TIMEOUT;
      answered(lock, StampedViews.mode(probe), place.id, taken ? Outcome.ACQUIRED : failure);
    }
  }
}
