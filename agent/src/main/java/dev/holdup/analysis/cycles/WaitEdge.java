package dev.holdup.analysis.cycles;

import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.stats.LockStats;
import org.jspecify.annotations.Nullable;

/**
 * A wait that may be part of a cycle.
 *
 * @param certain whether the holders are known to be the only way out of it
 */
record WaitEdge(
    Waiter waiter, Resource resource, Reason reason, boolean certain, Certainty certainty) {
  /** Null for a lock that has no name. */
  @Nullable LockStats stats() {
    LockStats named =
        resource.isFollowed() || waiter.stats() == null ? resource.stats() : waiter.stats();
    return named != null || resource.holders().isEmpty()
        ? named
        : resource.holders().get(0).stats();
  }
}
