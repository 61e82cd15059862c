package dev.holdup.record.limit;

import dev.holdup.base.clock.Clock;

/**
 * Tells a caller that tries again from a new caller on the same thread, by how soon it comes.
 *
 * <p>It is a small table by the limit and the thread, with no lock. Two that share a cell may be
 * taken for one caller, which can only lower a peak. New callers that one thread turns away as
 * quickly as retries also count as one.
 */
public final class Retries {
  /** In place of a thread's id: a request that is a caller of its own, whichever thread made it. */
  public static final long NO_THREAD = -1;

  private static final int CELLS = 1024;

  /** A thread that is refused more often than once in this time is taken to be retrying. */
  private static final long GAP = 2 * Clock.MILLIS;

  /** Quick tries save up the rest of their gap, so that a spinning thread may lose its core. */
  private static final long MOST_SAVED = Clock.SECONDS;

  private final long[] retriesUntil = new long[CELLS];

  /** The group of {@link RefusedCallers} that has the caller, or zero. */
  private final long[] groups = new long[CELLS];

  static int cell(int limit, long thread) {
    return (limit + (int) thread) & (CELLS - 1);
  }

  boolean isRetry(int cell, long asked) {
    return asked < retriesUntil[cell];
  }

  void refused(int cell, long now) {
    retriesUntil[cell] = Math.min(Math.max(retriesUntil[cell], now) + GAP, now + MOST_SAVED);
  }

  void served(int cell) {
    retriesUntil[cell] = 0;
  }

  long group(int cell) {
    return groups[cell];
  }

  void group(int cell, long time) {
    groups[cell] = time;
  }
}
