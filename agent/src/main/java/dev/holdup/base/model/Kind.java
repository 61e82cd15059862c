package dev.holdup.base.model;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of thing that a thread can wait for. Metrics and reports call them all locks. */
public enum Kind implements OpenEnum<Kind> {
  SEMAPHORE,
  REENTRANT_LOCK,
  MONITOR,
  READ_LOCK,
  WRITE_LOCK,
  POOL,
  EXECUTOR,
  // The rest have no totals. They are named only in stalls and in deadlocks.
  FUTURE,
  /** A thread that another joins. */
  THREAD,
  CLASS_INIT,
  /** The platform threads that virtual threads run on. */
  CARRIER;

  /** The kinds whose waits and holds are recorded. */
  public static final Set<Kind> RECORDED = Set.copyOf(EnumSet.range(SEMAPHORE, EXECUTOR));

  /** Whether it admits a limited number of threads or tasks at once. */
  public boolean hasPermits() {
    return this == SEMAPHORE || this == POOL || this == EXECUTOR;
  }
}
