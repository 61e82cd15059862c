package dev.holdup.lifecycle.watch;

import dev.holdup.base.clock.Clock;

/** When the agent's rounds are due. Each of the watchdog's kinds has a {@link Pace} of its own. */
final class Schedule {
  /** How soon a finding that must be seen twice is looked at again. */
  private static final long SECOND_LOOK = 200 * Clock.MILLIS;

  /** A poll earns a rest this many times as long. */
  private static final int POLL_REST = 60;

  /** With up to so many threads no wait of 50 ms may be missed, and polls may take up to 4%. */
  private static final int PROMISED_THREADS = 10_000;

  private static final long PROMISED_GAP = 42 * Clock.MILLIS;
  private static final int LEAST_POLL_REST = 25;

  private static final int GLANCE_REST = 200;

  /**
   * Among few threads the poll leaves most of the budget over, and a dear glance has only run cold
   * code. So the full rest is due only as far as the threads explain it, and this much otherwise.
   */
  private static final int LEAST_GLANCE_REST = 25;

  private static final long GLANCE_REST_A_THREAD = Clock.MILLIS;

  /** Rest that glances did not need is saved up to this much, and pays for a few cold ones. */
  private static final long MOST_SAVED_REST = 4 * Clock.SECONDS;

  /** After this long with nothing to see, the JVM is at rest. */
  private static final long UNTIL_AT_REST = 10 * Clock.SECONDS;

  private static final long INSPECTION = Clock.SECONDS;

  private static final int SNAPSHOT_REST = 60;
  private static final long SNAPSHOT_ALLOWANCE = 25 * Clock.MILLIS;

  /** At rest the page's history makes do with a snapshot of this age. */
  private static final long SNAPSHOT_AT_REST = 12 * Clock.SECONDS;

  /** Longer than the time between two such snapshots, which then stand in. */
  private static final long INSPECTION_AT_REST = 20 * Clock.SECONDS;

  // So many inspections at least fall into the shortest leak period.
  private static final int INSPECTIONS_A_LEAK = 8;
  private static final int INSPECTIONS_A_LEAK_AT_REST = 3;

  final long period;
  private final long periodAtRest;
  private final Pace glances = new Pace(GLANCE_REST, Clock.MILLIS / 2);
  private final Pace inspections = new Pace(125, 3 * Clock.MILLIS);

  /** Somebody waits for these, and in most JVMs should not have to wait long. */
  private final Pace snapshots = new Pace(SNAPSHOT_REST, SNAPSHOT_ALLOWANCE);

  /** While callers are held up, an incident's start and end are worth as much as a snapshot. */
  private final Pace inspectionsInTrouble = new Pace(SNAPSHOT_REST, SNAPSHOT_ALLOWANCE);

  private volatile long lastStir;
  private volatile long nextGlance;
  private volatile long lastSnapshot;
  private long glanceRest;
  private long restForThreads;
  private long restedAt;
  private long nextInspection;
  private long lastInspection;
  private long earliestInspection;
  private long earliestSnapshot;
  private long nextInTrouble;
  private boolean lookingAgain;

  /**
   * Plans the first round.
   *
   * @param leak the shortest {@code leak} period of any lock
   */
  Schedule(long leak, long now) {
    period = Math.min(INSPECTION, Math.max(50 * Clock.MILLIS, leak / INSPECTIONS_A_LEAK));
    periodAtRest = Math.min(INSPECTION_AT_REST, leak / INSPECTIONS_A_LEAK_AT_REST);
    lastStir = now;
    restedAt = now - MOST_SAVED_REST;
    nextInspection = now + period;
    nextInTrouble = nextInspection;
  }

  /**
   * The time from one poll of all threads to the next, which is the wanted one if that is cheap.
   */
  static long pollGap(long wanted, long cost, int threads) {
    long earned = cost * POLL_REST;
    if (threads <= PROMISED_THREADS) {
      earned = Math.max(cost * LEAST_POLL_REST, Math.min(earned, PROMISED_GAP));
    }
    return Math.max(wanted, earned);
  }

  /** There is a wait, a hot lock, an event or a new thread. Both threads call this. */
  void stir(long now) {
    lastStir = now;
  }

  /** Whether only the passing of time could make a finding. */
  boolean isAtRest(long now) {
    return now - lastStir >= UNTIL_AT_REST;
  }

  /** The clock's thread asks this. */
  long nextGlance() {
    return nextGlance;
  }

  /** Callers may be held up, so the next inspection is not put off for long. */
  void trouble() {
    nextInspection = Math.min(nextInspection, nextInTrouble);
  }

  /** Sooner if events are piling up. */
  long nextInspection(boolean pressed) {
    if (pressed) {
      return Math.min(earliestInspection, nextInspection);
    }
    return isAtRest(lastInspection)
        ? Math.max(nextInspection, lastInspection + periodAtRest)
        : nextInspection;
  }

  /** Whether a snapshot would show little that the last one does not. Any thread may ask. */
  boolean isLastSnapshotEnough(long now) {
    return isAtRest(lastSnapshot) && now - lastSnapshot < SNAPSHOT_AT_REST;
  }

  long earliestSnapshot() {
    return earliestSnapshot;
  }

  void glanced(long now, long cost, int threads) {
    restForThreads = GLANCE_REST_A_THREAD * threads;
    restedAt = Math.min(now, Math.max(restedAt, now - MOST_SAVED_REST)) + LEAST_GLANCE_REST * cost;
    glanceRest = Math.min(glances.restAfter(cost), Math.max(restedAt - now, restForThreads));
    planGlance(now, cost);
  }

  /**
   * Plans the next glance after any round. None is cheaper than a glance, so a cheap one ends a
   * long rest.
   */
  private void planGlance(long now, long cost) {
    long longest = Math.max(LEAST_GLANCE_REST * cost, Math.min(GLANCE_REST * cost, restForThreads));
    glanceRest = Math.min(glanceRest, longest);
    nextGlance = now + glanceRest;
  }

  void inspected(long now, long cost, boolean unsure) {
    earliestInspection = now + inspections.restAfter(cost);
    planInspection(now, cost, unsure);
  }

  /** A snapshot is an inspection too. */
  void tookSnapshot(long now, long cost, boolean unsure) {
    lastSnapshot = now;
    earliestSnapshot = now + snapshots.restAfter(cost);
    planInspection(now, cost, unsure);
  }

  private void planInspection(long now, long cost, boolean unsure) {
    lastInspection = now;
    nextInTrouble = now + Math.max(period, inspectionsInTrouble.restAfter(cost));
    // An inspection does all that a glance does.
    planGlance(now, cost);
    // Never twice running: a busy JVM may show a new passing cycle at every look.
    lookingAgain = unsure && !lookingAgain;
    nextInspection =
        lookingAgain
            ? now + SECOND_LOOK
            : Math.max(now + (unsure ? SECOND_LOOK : period), earliestInspection);
  }
}
