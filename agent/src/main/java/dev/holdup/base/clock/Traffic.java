package dev.holdup.base.clock;

/** Tells whether a name is acquired more often than the rate up to which every call is recorded. */
public final class Traffic {
  private static final double BUSY_PER_SECOND = 1100;

  private final Streak streak = new Streak(5 * Clock.SECONDS);
  private long counted;

  /**
   * Whether the rate is above the limit now, or has been for a while with only short lulls.
   *
   * @param total the count of acquisitions so far
   * @param elapsed the time since the last call
   */
  public boolean isBusy(long total, long elapsed) {
    boolean above = (total - counted) * 1e9 / elapsed > BUSY_PER_SECOND;
    counted = total;
    streak.note(above, elapsed);
    return above || streak.isLasting();
  }
}
