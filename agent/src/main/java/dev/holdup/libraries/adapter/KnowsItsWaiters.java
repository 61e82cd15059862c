package dev.holdup.libraries.adapter;

import org.jspecify.annotations.Nullable;

/** A {@link PoolAdapter} that can read from a pool which threads wait for it, for an attach. */
public interface KnowsItsWaiters {
  /**
   * Whether the thread waits for this pool. It takes none of the pool's locks.
   *
   * @param blocker what the thread is parked on; null in {@code Object.wait}
   * @throws RuntimeException if the pool's queue changed while it was read
   */
  boolean isAwaitedBy(Object pool, Thread thread, @Nullable Object blocker);
}
