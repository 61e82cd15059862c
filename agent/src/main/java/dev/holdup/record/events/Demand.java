package dev.holdup.record.events;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.Holder;

/**
 * When a thread last queued for a lock or was refused by it. Most locks have no state of their own
 * here, so this is a small table by identity hash, in which a newer entry may replace another.
 */
public final class Demand {
  /** How far back a refusal counts as somebody wanting the lock. */
  public static final long RECENT = 2 * Clock.SECONDS;

  private static final int SLOTS = 1024;

  private final int[] hashes = new int[SLOTS];
  private final long[] times = new long[SLOTS];

  public void note(Object lock, long now) {
    int hash = System.identityHashCode(lock);
    int slot = hash & (SLOTS - 1);
    // Waiters share the slot's cache line, so they write it no more than needed.
    if (hashes[slot] != hash || now - times[slot] > Clock.MILLIS) {
      hashes[slot] = hash;
      times[slot] = now;
    }
  }

  /** The same during a hold of a lock or a stamp. A monitor's waiters pass no hook. */
  public boolean during(Holder holder) {
    Hold hold = holder.hold();
    Object lock = holder.lock();
    // The watchdog looks for a hold only because somebody wants its lock.
    return hold != null
        && (hold.isFound()
            || (lock != null && holder.kind() != Kind.MONITOR && since(hold.sinceAtMost(), lock)));
  }

  /** Whether any thread has wanted the lock since then, and not got it at once. */
  public boolean since(long time, Object lock) {
    int hash = System.identityHashCode(lock);
    int slot = hash & (SLOTS - 1);
    return hashes[slot] == hash && times[slot] > time;
  }
}
