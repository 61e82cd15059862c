package dev.holdup.analysis.stall;

import dev.holdup.base.model.Kind;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The waiters and refused callers of one name, with the threads in their way. */
final class WaitQueue {
  final LockStats stats;
  final List<Waiter> waiters = new ArrayList<>();
  final Blockers blockers = new Blockers();

  /** How many tasks or threads queue, where they are not all among the waiters. */
  long queued;

  /** When the oldest began to wait. */
  long since = Long.MAX_VALUE;

  /** Whether its tasks are clients' requests. */
  boolean requests;

  /**
   * Whether it is a group of event loops of which some are blocked. Their connections wait unseen,
   * so it holds callers up even if its size is zero.
   */
  boolean blockedLoops;

  /** Whether a permit may be with another thread than the one that took it. */
  boolean mayHandOn;

  /** Whether its permits are known to come back from other threads, or other tasks. */
  boolean handsOn;

  WaitQueue(LockStats stats) {
    this.stats = stats;
  }

  void add(Waiter waiter) {
    waiters.add(waiter);
    since = Math.min(since, waiter.since());
  }

  /**
   * Whether it is a wait for a future or a join, which is no queue of its own and matters only
   * inside a chain.
   */
  boolean isFollowedOnly() {
    return stats.kind == Kind.FUTURE || stats.kind == Kind.THREAD;
  }

  /** The holds that are in its way, whether or not their threads are still at them. */
  Stream<Holder> holds() {
    return Stream.concat(blockers.holds.values().stream(), blockers.abandoned.stream());
  }

  int size() {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(waiters.size(), queued));
  }
}
