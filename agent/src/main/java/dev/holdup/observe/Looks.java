package dev.holdup.observe;

import dev.holdup.clock.Clock;

/** How often the watchdog looks at a pool's requests and an executor's tasks: less as they age. */
final class Looks {
  private static final long SOONEST = 10 * Clock.MILLIS;
  private static final long LATEST = 250 * Clock.MILLIS;

  private Looks() {}

  /** The time of the next look at what has been waiting since then. */
  static long next(long since, long now) {
    return now + Math.max(SOONEST, Math.min((now - since) / 10, LATEST));
  }
}
