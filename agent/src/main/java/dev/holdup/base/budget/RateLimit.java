package dev.holdup.base.budget;

import dev.holdup.base.clock.Clock;

/** A rate limit with a burst. Threads race for it without a lock, which lets a few extra pass. */
public final class RateLimit {
  private final long burstNanos;
  private final long intervalNanos;
  private long spentUntil = Long.MIN_VALUE;

  public RateLimit(int perSecond, int burst) {
    intervalNanos = Clock.SECONDS / perSecond;
    burstNanos = intervalNanos * burst;
  }

  public boolean take(long now) {
    long from = Math.max(spentUntil, now - burstNanos);
    if (from + intervalNanos > now) {
      return false;
    }
    spentUntil = from + intervalNanos;
    return true;
  }
}
