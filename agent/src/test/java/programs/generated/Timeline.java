package programs.generated;

import java.util.concurrent.TimeUnit;

/**
 * The clock that a batch's programs share. It starts once the agent is there, and all its times are
 * multiples of the agent's {@code leak} period.
 */
public final class Timeline {
  private static final double LOAD = 3;
  private static final double LATEST_FAULT = 2.6;
  private static final double EARLIEST_FAULT = 0.25;

  /** An older semaphore's limit may be estimated for one period, so faults come well after it. */
  private static final double EARLIEST_FAULT_AFTER_ATTACH = 1.6;

  private static final double OVERTIME = 15;
  private static final double QUIET = 1.75;

  private final long leakMillis;
  private final boolean attached;
  private volatile long origin;
  private volatile boolean started;

  Timeline(long leakMillis, boolean attached) {
    this.leakMillis = leakMillis;
    this.attached = attached;
  }

  void start() {
    origin = System.nanoTime();
    started = true;
  }

  boolean started() {
    return started;
  }

  boolean loading() {
    return periods() < LOAD;
  }

  /** Whether a program that has made few calls, or has not met its fault yet, may still go on. */
  boolean inOvertime() {
    return periods() < OVERTIME;
  }

  /** Whether this fraction of the time set aside for faults has passed. */
  boolean reached(double fraction) {
    double earliest = attached ? EARLIEST_FAULT_AFTER_ATTACH : EARLIEST_FAULT;
    return periods() >= earliest + fraction * (LATEST_FAULT - earliest);
  }

  /** How long nothing must happen to a semaphore before the agent's word on it counts as final. */
  long quietMillis() {
    return (long) (QUIET * leakMillis);
  }

  private double periods() {
    return started
        ? TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - origin) / (double) leakMillis
        : 0;
  }
}
