package dev.holdup.follow;

import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.List;

/**
 * What a followed wait is for. Waits for the same executor, class or carriers share one.
 *
 * @param holders the threads in its way
 * @param queued how many threads or tasks are known to wait for it, followed or not
 */
public record Target(
    LockStats stats, Reason reason, List<ThreadState> holders, Tie tie, long queued) {}
