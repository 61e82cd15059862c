package dev.holdup.analysis.stall;

import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.List;

/** The waiters and refused callers of one name, with the threads in their way. */
final class WaitQueue {
  final LockStats stats;
  final List<Waiter> waiters = new ArrayList<>();
  final Blockers blockers = new Blockers();

  /** How many tasks or threads queue, where they are not all among the waiters. */
  long queued;

  /** When the oldest began to wait. */
  long since = Long.MAX_VALUE;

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

  int size() {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(waiters.size(), queued));
  }
}
