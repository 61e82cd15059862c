package dev.holdup.scan.source;

import dev.holdup.base.clock.Clock;

/**
 * How much a round asks of the JVM about threads and locks that no hook has described. A glance is
 * for blame, an inspection for findings, and a census for a snapshot.
 */
public enum Effort {
  /** Enough to charge the waiting to its holders. */
  GLANCE(2),
  /** Enough for the detectors. */
  INSPECTION(250),
  /** Also enough to count every waiter. */
  CENSUS(500);

  /** How long one kind of question may go on in a round. What is left waits for the next. */
  public final long slice;

  Effort(long millis) {
    slice = millis * Clock.MILLIS;
  }
}
