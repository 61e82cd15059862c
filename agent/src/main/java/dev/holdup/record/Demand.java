package dev.holdup.record;

import dev.holdup.clock.Clock;

/**
 * When a thread last queued for a lock or was refused by it. Most locks have no state of their own
 * here, so this is a small table by identity hash, in which a newer entry may replace another.
 */
public final class Demand {
  private static final int SLOTS = 1024;

  private final int[] hashes = new int[SLOTS];
  private final long[] times = new long[SLOTS];

  void note(Object lock, long now) {
    int hash = System.identityHashCode(lock);
    int slot = hash & (SLOTS - 1);
    // Waiters share the slot's cache line, so they write it no more than needed.
    if (hashes[slot] != hash || now - times[slot] > Clock.MILLIS) {
      hashes[slot] = hash;
      times[slot] = now;
    }
  }

  /** Whether any thread has wanted the lock since then, and not got it at once. */
  public boolean since(long time, Object lock) {
    int hash = System.identityHashCode(lock);
    int slot = hash & (SLOTS - 1);
    return hashes[slot] == hash && times[slot] > time;
  }
}
