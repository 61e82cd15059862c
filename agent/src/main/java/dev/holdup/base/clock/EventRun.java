package dev.holdup.base.clock;

import dev.holdup.hooks.Hooks;

/** A run of events with no long gap between them. Any thread may add one, without a lock. */
public final class EventRun {
  /** More than a second, since some events are counted only once in each. */
  private static final long LONGEST_GAP = 1500 * Clock.MILLIS;

  private volatile long first;
  private volatile long last;

  public void extend() {
    long tick = Hooks.tick;
    long before = last;
    if (tick != before) {
      first = before == 0 || tick - before > LONGEST_GAP ? tick : first;
      last = tick;
    }
  }

  /** The time from the run's first event to its latest. Zero once the run is over. */
  public long length(long now) {
    long end = last;
    return now - end > LONGEST_GAP ? 0 : Math.max(0, end - first);
  }
}
