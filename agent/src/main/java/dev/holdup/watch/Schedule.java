package dev.holdup.watch;

import dev.holdup.clock.Clock;

/** When the watchdog's rounds are due. Each kind has a {@link Pace} of its own. */
final class Schedule {
  /** How soon a finding that must be seen twice is looked at again. */
  private static final long SECOND_LOOK = 200 * Clock.MILLIS;

  private final long period;
  private final Pace glances = new Pace(100, Clock.MILLIS / 2);
  private final Pace inspections = new Pace(80, 5 * Clock.MILLIS);

  /** Somebody waits for these, and in most JVMs should not have to wait long. */
  private final Pace snapshots = new Pace(60, 25 * Clock.MILLIS);

  private volatile long nextGlance;
  private long nextInspection;
  private long earliestInspection;
  private long earliestSnapshot;
  private boolean lookingAgain;

  /** The period is that of inspections, for as long as they are cheap. */
  Schedule(long period, long now) {
    this.period = period;
    nextInspection = now + period;
  }

  /** The clock's thread asks this. */
  long nextGlance() {
    return nextGlance;
  }

  /** Sooner if events are piling up. */
  long nextInspection(boolean pressed) {
    return pressed ? Math.min(earliestInspection, nextInspection) : nextInspection;
  }

  long earliestSnapshot() {
    return earliestSnapshot;
  }

  void glanced(long now, long cost) {
    nextGlance = now + glances.restAfter(cost);
  }

  void inspected(long now, long cost, boolean unsure) {
    earliestInspection = now + inspections.restAfter(cost);
    planInspection(now, unsure);
  }

  /** A snapshot is an inspection too. */
  void tookSnapshot(long now, long cost, boolean unsure) {
    earliestSnapshot = now + snapshots.restAfter(cost);
    planInspection(now, unsure);
  }

  private void planInspection(long now, boolean unsure) {
    // Never twice running: a busy JVM may show a new passing cycle at every look.
    lookingAgain = unsure && !lookingAgain;
    nextInspection =
        lookingAgain
            ? now + SECOND_LOOK
            : Math.max(now + (unsure ? SECOND_LOOK : period), earliestInspection);
  }
}
