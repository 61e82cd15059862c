package dev.holdup.base.budget;

/**
 * Why the watchdog wants another thread's stack, and how many stacks that reason may take. On Java
 * 17 each capture pauses the JVM, so all reasons share an allowance of one part in {@link
 * #PAUSE_SHARE} of the time, and the less urgent ones must leave some of it to the others.
 */
public enum Need {
  // The columns: stacks a second, burst, and the sixths of the saved allowance that it must leave.

  /** A call path for the profile, or a waiter's for a stall. */
  PROFILE(20, 100, 5),
  /** A detail of a span or a finding. */
  DETAIL(10, 100, 4),
  /** Where an executor's threads are, or who has called a library that holds a lock. */
  SAMPLE(20, 100, 4),
  /** Where an event loop stands still. */
  LOOP(20, 100, 3),

  /** The line at which a thread waits. */
  WAITER(35, 300, 4),
  /** A newer stack of the threads that cause a stall. */
  STALL(30, 300, 2),
  /** A lock's name, or its holder's place. */
  NAME(20, 200, 2),
  /** A finding, which busy locks must not starve. */
  EVIDENCE(10, 200, 0),
  /** A stall's root that has not been seen lately. It may overdraw, and the others then wait. */
  ROOT(30, 300, -1);

  /** This is half of the 0.5% that the agent promises. */
  public static final int PAUSE_SHARE = 400;

  final int perSecond;
  private final int burst;
  private final int sixthsLeft;

  Need(int perSecond, int burst, int sixthsLeft) {
    this.perSecond = perSecond;
    this.burst = burst;
    this.sixthsLeft = sixthsLeft;
  }

  public RateLimit limit() {
    return new RateLimit(perSecond, burst);
  }

  /**
   * How many sixths of the allowance must stay saved.
   *
   * @param overdue whether this need has had no stack for a long time. {@link #SAMPLE}, {@link
   *     #LOOP} and {@link #WAITER} then go before most others
   */
  public int sixthsLeft(boolean overdue) {
    return overdue && (this == SAMPLE || this == LOOP || this == WAITER) ? 1 : sixthsLeft;
  }
}
