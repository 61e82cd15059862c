package dev.holdup.permits;

/** What a semaphore is for. Only a limit has holds, gauges and findings. */
public enum Role {
  LIMIT,
  /** Older than the agent, and yet to show which it is. It is kept as a limit, with no findings. */
  MAYBE_SIGNAL,
  SIGNAL,
  JDK,
  IGNORED;

  /** Whether its calls are counted. */
  public boolean isCounted() {
    return this != JDK && this != IGNORED;
  }
}
