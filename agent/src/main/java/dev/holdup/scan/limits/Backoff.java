package dev.holdup.scan.limits;

import dev.holdup.base.clock.Clock;

/** How often the watchdog looks at a pool's requests and an executor's tasks: less as they age. */
final class Backoff {
  private static final long SOONEST = 10 * Clock.MILLIS;
  private static final long LATEST = 250 * Clock.MILLIS;

  private Backoff() {}

  /** The time of the next look at what has been waiting since then. */
  static long next(long since, long now) {
    return now + Math.max(SOONEST, Math.min((now - since) / 10, LATEST));
  }
}
