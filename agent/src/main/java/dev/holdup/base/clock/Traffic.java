package dev.holdup.base.clock;

/**
 * Tells from one name's count of acquisitions whether it is above the rate up to which all is
 * exact.
 */
public final class Traffic {
  private static final double BUSY_PER_SECOND = 1100;

  private final Streak streak = new Streak(5 * Clock.SECONDS);
  private long counted;

  /** Takes the count so far, and the time since the last call. */
  public boolean isBusy(long total, long elapsed) {
    boolean above = (total - counted) * 1e9 / elapsed > BUSY_PER_SECOND;
    counted = total;
    streak.note(above, elapsed);
    return above || streak.isLasting();
  }
}
