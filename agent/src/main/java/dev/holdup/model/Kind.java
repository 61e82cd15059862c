package dev.holdup.model;

/** The kinds of thing that is waited for. All are called locks. */
public enum Kind implements Labelled {
  SEMAPHORE,
  REENTRANT_LOCK,
  MONITOR,
  READ_LOCK,
  WRITE_LOCK,
  POOL,
  EXECUTOR;

  /** Whether it lets a limited number through. */
  public boolean hasPermits() {
    return this == SEMAPHORE || this == POOL || this == EXECUTOR;
  }
}
