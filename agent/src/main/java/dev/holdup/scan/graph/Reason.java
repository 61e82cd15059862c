package dev.holdup.scan.graph;

/** Why a thread cannot go on. */
public enum Reason {
  /** Another thread holds the lock or monitor. */
  HELD,
  /** It asks for a write lock whose read lock it holds itself. */
  UPGRADE,
  /** It asks for a read lock, and a writer has queued before it. */
  WRITER_AHEAD,
  /** Too few permits are left. */
  NO_PERMIT,
  /** The pool has lent all that it has. */
  ALL_LENT,
  /** Another thread runs the task that it waits for. */
  TASK_RUNNING,
  /** That task is still in an executor's queue. */
  TASK_QUEUED,
  /** It waits for the callback of a call that is queued for one of a pool's slots. */
  CALL_QUEUED,
  /** It waits for a parallel stream or a {@code ForkJoinTask}, which some of these workers run. */
  FORKED,
  /** Clients' requests are queued for a server's threads. No thread of this JVM waits for them. */
  REQUEST_QUEUED,
  JOIN,
  CLASS_INIT,
  /** It is a virtual thread, and the threads on all carriers are pinned there. */
  NO_CARRIER,
  /** The lock is free, and has been left to a virtual thread that has no carrier. */
  NEXT_IN_LINE;

  /** Whether any one of the threads in its way could let it go on. Otherwise it needs them all. */
  public boolean needsAnyOne() {
    return this == NO_PERMIT
        || this == ALL_LENT
        || this == TASK_QUEUED
        || this == CALL_QUEUED
        || this == FORKED
        || this == NO_CARRIER;
  }
}
