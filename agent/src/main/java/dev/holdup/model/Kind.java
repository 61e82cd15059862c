package dev.holdup.model;

import java.util.EnumSet;
import java.util.Set;

/** The kinds of thing that is waited for. All are called locks. */
public enum Kind implements Labelled {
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

  /** Whether it lets a limited number through. */
  public boolean hasPermits() {
    return this == SEMAPHORE || this == POOL || this == EXECUTOR;
  }
}
