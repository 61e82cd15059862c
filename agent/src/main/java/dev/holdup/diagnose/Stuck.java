package dev.holdup.diagnose;

import dev.holdup.follow.Await;
import dev.holdup.follow.Reason;
import dev.holdup.follow.Target;
import dev.holdup.follow.Tie;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Waiter;
import dev.holdup.stats.LockStats;
import org.jspecify.annotations.Nullable;

/**
 * A wait that may be part of a cycle.
 *
 * @param stats null for a lock that has no name
 * @param instance the same for all waits for one lock
 * @param certain whether the holders are known to be the only way out of it
 */
record Stuck(
    Waiter waiter,
    @Nullable LockStats stats,
    Object instance,
    Reason reason,
    boolean certain,
    Tie tie) {

  static Stuck at(Waiter waiter, ContendedLock lock, Reason reason) {
    return at(waiter, lock, reason, true, Tie.FIRM);
  }

  static Stuck at(Waiter waiter, ContendedLock lock, Reason reason, boolean certain, Tie tie) {
    LockStats named = waiter.stats() != null ? waiter.stats() : lock.stats();
    LockStats stats =
        named != null || lock.holders().isEmpty() ? named : lock.holders().get(0).stats();
    return new Stuck(waiter, stats, lock, reason, certain, tie);
  }

  static Stuck in(Await await) {
    Target target = await.target();
    return new Stuck(await.waiter(), target.stats(), target, target.reason(), true, await.tie());
  }
}
