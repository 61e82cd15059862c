package dev.holdup.record;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Event;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldList;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells the watchdog in what order a thread takes locks. A lossy table of the nestings already
 * reported makes a known one cost a few hashes and a note of the time.
 */
final class Nestings {
  private static final int SEEN = Integer.highestOneBit(Budget.NESTINGS.entries());
  private static final int MOST_OUTER = 8;

  /** Of a busy name's samples, one in two to the power of this is looked at. */
  private static final int WHEN_BUSY = 6;

  /** A nesting is reported anew every two to the power of this nanoseconds: nine minutes. */
  private static final int REPORTED_AGAIN = 39;

  private static final class Reported implements LongSupplier {
    final long hash;
    volatile long latest;

    Reported(long hash, long now) {
      this.hash = hash;
      this.latest = now;
    }

    @Override
    public long getAsLong() {
      return latest;
    }
  }

  private final Clock clock;
  private final Timings timings;
  private final Events events;
  private final @Nullable Reported[] seen = new Reported[SEEN];
  private final RateLimit stacks = Rate.STACKS_OF_NESTINGS.limit();

  Nestings(Clock clock, Timings timings, Events events) {
    this.clock = clock;
    this.timings = timings;
    this.events = events;
  }

  /**
   * The thread takes this lock with no timeout, and its hold is not yet in its list.
   *
   * @param weight zero for a call that is no sample, and was diverted here by an outer one
   */
  void taken(ThreadState thread, Object lock, Place place, LockStats stats, int weight) {
    boolean chosen = weight == 0 || !stats.isBusy() || Hooks.sample(WHEN_BUSY) > 0;
    if (chosen && thread.holds.size() > 0) {
      note(thread, lock, place, stats);
    }
    if (chosen && weight > 1) {
      // Two hot locks are hardly ever both sampled, so their order would never be seen.
      Hooks.divertNextCall();
    }
  }

  private void note(ThreadState thread, Object lock, Place place, LockStats stats) {
    HoldList holds = thread.holds;
    Auditor auditor = events.auditor();
    long hash = thread.id() + (auditor == null ? 0 : (long) auditor.orderKey() << 32);
    int outer = 0;
    for (int i = 0; i < holds.size() && outer <= MOST_OUTER; i++) {
      Hold hold = holds.at(i);
      if (hold != null && !hold.isOver()) {
        hash = hash * 1_000_003 + System.identityHashCode(hold.lock()) + hold.stats.kind.ordinal();
        outer += hold.stats.kind == Kind.SEMAPHORE ? 0 : 1;
      }
    }
    if (outer == 0 || outer > MOST_OUTER) {
      return;
    }
    long now = clock.now();
    hash = (hash * 31 + System.identityHashCode(lock)) * 31 + stats.kind.ordinal();
    hash = (hash + (now >>> REPORTED_AGAIN)) * 0x9E3779B97F4A7C15L;
    int slot = (int) (hash >>> 40) & (SEEN - 1);
    Reported known = seen[slot];
    if (known != null && known.hash == hash) {
      known.latest = now;
    } else if (events.hasRoomToSpare()) {
      Reported fresh = new Reported(hash, now);
      seen[slot] = fresh;
      List<Event.Held> locks = held(holds);
      locks.add(new Event.Held(lock, stats));
      CallStack stack = stacks.take(now) ? Place.stack(place, stats, false) : null;
      Call call = new Call(thread.name(), place, stack, timings.trace(thread));
      Event.Nesting nesting = new Event.Nesting(thread.id(), locks, call, now, fresh);
      events.add(nesting);
      if (auditor != null) {
        auditor.nested(nesting);
      }
    }
  }

  /** Of the semaphores only those of one permit, which keep other threads out. */
  private static List<Event.Held> held(HoldList holds) {
    List<Event.Held> locks = new ArrayList<>();
    for (int i = 0; i < holds.size(); i++) {
      Hold hold = holds.at(i);
      Object lock = hold == null ? null : hold.lock();
      if (hold != null
          && lock != null
          && (!(lock instanceof SemaphoreLimit semaphore) || semaphore.isMutex())) {
        locks.add(new Event.Held(lock, hold.stats));
      }
    }
    return locks;
  }
}
