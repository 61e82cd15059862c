package dev.holdup.base.clock;

/**
 * The waiting time that has built up beyond a tenth of one thread's time. Threads that wait less
 * than that, as they do at any lock of a busy machine, leave it at zero. It rises within a fraction
 * of a second once a lock is really contended.
 */
public final class WaitLevel {
  private static final int TOLERATED_SHARE = 10;

  /** So that it is back at zero soon after the contention has ended. */
  private static final long MOST = 2 * Clock.SECONDS;

  private long level;
  private long drained;

  /** Adds waiting time, or with a negative amount takes it off. */
  public synchronized void add(long nanos, long now) {
    level = Math.max(0, Math.min(MOST, nanos(now) + nanos));
    drained = Math.max(drained, now);
  }

  public synchronized long nanos(long now) {
    return Math.max(0, level - Math.max(0, now - drained) / TOLERATED_SHARE);
  }
}
