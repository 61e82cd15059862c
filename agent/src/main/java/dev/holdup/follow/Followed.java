package dev.holdup.follow;

import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.List;
import java.util.Map;

/**
 * What following has added to one scan.
 *
 * @param awaits each takes the place of any wait that the scan has for its thread
 * @param workers the busy threads of the executors that have no room, by name
 * @param likelyHolders by name, the threads that seem to hold permits from before an attach
 */
public record Followed(
    Map<ThreadState, Await> awaits,
    Map<LockStats, List<ThreadState>> workers,
    Map<LockStats, List<ThreadState>> likelyHolders) {
  static final Followed NOTHING = new Followed(Map.of(), Map.of(), Map.of());
}
