package dev.holdup.libraries.adapter;

import java.util.List;

/**
 * A pool of slots for calls, each of which runs on a thread of the pool's and then tells a
 * callback. Its {@link PoolAdapter} implements this.
 */
public interface CallQueue {
  /**
   * A call that has no slot yet.
   *
   * @param key the hash of its key
   * @param behindItsKey whether it needs the slot of a call with the same key, and not just any
   * @param inItsWay how many running calls could give it a slot
   */
  record Queued(Object callback, int key, boolean behindItsKey, long inItsWay) {}

  /** The calls that a limit holds back, read as {@link PoolAdapter#read} reads. */
  List<Queued> queued(Object pool);

  /** Whether a thread under this frame has a slot. */
  boolean runsIn(StackTraceElement frame);
}
