package dev.holdup.base.budget;

import dev.holdup.base.clock.Clock;

/** A rate limit with a burst. Threads race for it without a lock, which lets a few extra pass. */
public final class RateLimit {
  private final long reach;
  private final long usualCost;
  private long spentUntil = Long.MIN_VALUE;

  public RateLimit(int perSecond, int burst) {
    usualCost = Clock.SECONDS / perSecond;
    reach = usualCost * burst;
  }

  public boolean take(long now) {
    long from = Math.max(spentUntil, now - reach);
    if (from + usualCost > now) {
      return false;
    }
    spentUntil = from + usualCost;
    return true;
  }
}
