package dev.holdup.base.clock;

/**
 * How long a condition has held. A short lull does not end the streak, because load comes in
 * bursts.
 */
final class Streak {
  private static final long LONGEST_LULL = 5 * Clock.SECONDS;

  private final long lasting;
  private long length;
  private long lull;

  /**
   * Creates a streak.
   *
   * @param lasting the length in nanoseconds beyond which {@link #isLasting} is true
   */
  Streak(long lasting) {
    this.lasting = lasting;
  }

  /** Notes whether the condition held over this much time. */
  void note(boolean held, long elapsed) {
    lull = held ? 0 : lull + elapsed;
    length = held ? length + elapsed : lull > LONGEST_LULL ? 0 : length;
  }

  boolean isLasting() {
    return length > lasting;
  }
}
