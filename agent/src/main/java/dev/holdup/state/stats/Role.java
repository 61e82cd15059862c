package dev.holdup.state.stats;

/** What a lock is for. Each limit has one, and so has each name. */
public enum Role {
  /** Only the JDK uses it. Long waits count, and nothing else. */
  JDK,
  /** An option leaves it out. */
  IGNORED,
  /** Threads wait on it for work or for a rate, so nobody holds it and nobody is to blame. */
  SIGNAL,
  /** It has yet to show which it is. Its holds are kept, but make no finding and no stall. */
  MAYBE_SIGNAL,
  /** Whoever takes it is expected to give it back. */
  HELD;

  /** Whether its calls are counted. */
  public boolean isCounted() {
    return this != JDK && this != IGNORED;
  }

  public boolean hasHolds() {
    return this == MAYBE_SIGNAL || this == HELD;
  }
}
