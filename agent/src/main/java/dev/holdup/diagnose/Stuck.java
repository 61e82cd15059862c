package dev.holdup.diagnose;

import dev.holdup.graph.Reason;
import dev.holdup.graph.Resource;
import dev.holdup.graph.Tie;
import dev.holdup.graph.Waiter;
import dev.holdup.stats.LockStats;
import org.jspecify.annotations.Nullable;

/**
 * A wait that may be part of a cycle.
 *
 * @param certain whether the holders are known to be the only way out of it
 */
record Stuck(Waiter waiter, Resource resource, Reason reason, boolean certain, Tie tie) {
  /** Null for a lock that has no name. */
  @Nullable LockStats stats() {
    LockStats named =
        resource.isFollowed() || waiter.stats() == null ? resource.stats() : waiter.stats();
    return named != null || resource.holders().isEmpty()
        ? named
        : resource.holders().get(0).stats();
  }
}
