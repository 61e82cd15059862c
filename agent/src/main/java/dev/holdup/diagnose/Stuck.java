package dev.holdup.diagnose;

import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Waiter;
import dev.holdup.stats.LockStats;
import org.jspecify.annotations.Nullable;

/**
 * A wait with no timeout that may be part of a cycle.
 *
 * @param certain whether the holders are known to be the only way out of it
 */
record Stuck(Waiter waiter, ContendedLock lock, Reason reason, boolean certain) {
  /** Why the thread cannot go on. */
  enum Reason {
    /** Another thread holds the lock or monitor. */
    HELD,
    /** It asks for a write lock whose read lock it holds itself. */
    UPGRADE,
    /** It asks for a read lock, and a writer has queued before it. */
    WRITER_AHEAD,
    /** Too few permits are left. */
    NO_PERMIT
  }

  @Nullable LockStats stats() {
    LockStats named = waiter.stats() != null ? waiter.stats() : lock.stats();
    return named != null || lock.holders().isEmpty() ? named : lock.holders().get(0).stats();
  }
}
