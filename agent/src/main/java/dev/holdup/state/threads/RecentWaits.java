package dev.holdup.state.threads;

import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.hooks.Syncs;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * A thread's stays in {@code Object.wait} or {@code Condition.await}. An unrecorded hold is only a
 * stamp in a local variable, so this is all that can tell how much of the time since then the lock
 * was really held. Only the thread itself uses it.
 *
 * <p>It keeps few entries. One whose lock the thread has let go of can matter to no hold, and is
 * the first to make room. Otherwise the two closest stays on one lock become one entry.
 */
public final class RecentWaits {
  private static final int KEPT = 8;

  /** One stay, or several on one lock with the holding between them. */
  private static final class Stay extends WeakReference<Object> {
    long start;
    long end;
    long waited;

    Stay(Object lock) {
      super(lock);
    }
  }

  /** Oldest first. */
  private final List<Stay> stays = new ArrayList<>(2);

  /** Stays that ended before this may be missing. */
  private long forgotten;

  // The last long hold that was recorded, which an outer entry of the same monitor encloses.
  private int recordedLock;
  private long recordedStamp;
  private long recordedNanos;

  public void begin(Object lock, long now) {
    Stay spare = stays.size() < KEPT ? null : makeRoom(lock);
    Stay stay = spare != null && spare.refersTo(lock) ? spare : new Stay(lock);
    stay.start = now;
    stay.end = now;
    stay.waited = 0;
    stays.add(stay);
  }

  public void end(long now) {
    if (!stays.isEmpty()) {
      Stay stay = stays.get(stays.size() - 1);
      stay.end = now;
      stay.waited = now - stay.start;
    }
  }

  private Stay makeRoom(Object wanted) {
    int earlier = -1;
    int later = -1;
    for (int i = 0; i < stays.size(); i++) {
      Object lock = stays.get(i).get();
      if (lock == null || (lock != wanted && !isHeld(lock))) {
        return stays.remove(i);
      }
      int next = i + 1;
      while (next < stays.size() && !stays.get(next).refersTo(lock)) {
        next++;
      }
      if (next < stays.size() && (earlier < 0 || gap(i, next) < gap(earlier, later))) {
        earlier = i;
        later = next;
      }
    }
    if (earlier < 0) {
      forgotten = stays.get(0).end;
      return stays.remove(0);
    }
    stays.get(later).start = stays.get(earlier).start;
    stays.get(later).waited += stays.get(earlier).waited;
    return stays.remove(earlier);
  }

  private long gap(int earlier, int later) {
    return stays.get(later).start - stays.get(earlier).end;
  }

  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  private static boolean isHeld(Object lock) {
    return Thread.holdsLock(lock)
        || (SyncInternals.kindOf(lock) != null && Syncs.owner(lock) == Thread.currentThread());
  }

  /** How long the lock was really held since then. Time that is in doubt is left out. */
  public long held(Object lock, long since, long now) {
    long from = Math.max(since, forgotten);
    long held = now - from;
    for (int i = 0; i < stays.size(); i++) {
      Stay stay = stays.get(i);
      if (stay.refersTo(lock) && stay.end > from) {
        held -= Math.min(stay.waited, stay.end - from);
      }
    }
    return held;
  }

  /** Notes a long hold, and returns the part of it that a re-entry has recorded already. */
  public long record(int lock, long stamp, long nanos) {
    boolean encloses = lock == recordedLock && stamp <= recordedStamp;
    long already = encloses ? recordedNanos : 0;
    recordedLock = lock;
    recordedStamp = stamp;
    recordedNanos = nanos;
    return already;
  }
}
