package dev.holdup.scan.graph;

import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;

/**
 * Time that an event loop has spent blocked in one place, since the last inspection.
 *
 * @param group the name of the loop's group
 * @param doing what it was doing, as that follows "was"
 */
public record LoopBlock(
    LockStats group, ThreadState thread, CallStack stack, String doing, long nanos) {}
