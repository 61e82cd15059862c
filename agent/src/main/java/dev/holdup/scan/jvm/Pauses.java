package dev.holdup.scan.jvm;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * The budget for questions that stop the whole JVM. Time is earned at a steady share and saved up
 * to a bound, and the less pressing needs must leave some of it to the others.
 */
final class Pauses {

  private static final long MOST_SAVED = 200 * Clock.MILLIS;
  private static final long LEAST_SAVED = 15 * Clock.MILLIS;

  /** With more threads each pause is long, and fewer of them may come back to back. */
  private static final int FEW_THREADS = 500;

  /** A question that took longer has waited for a garbage collection, which is not its doing. */
  private static final long LONGEST = 50 * Clock.MILLIS;

  /** Blame and listings go before most other needs once they have waited this long. */
  private static final long TURN = 4 * Clock.SECONDS;

  private final Map<Need, Long> served = new EnumMap<>(Need.class);
  private final Clock clock;
  private final Health health;
  private final IntSupplier platformThreads;
  private long ceiling = MOST_SAVED;
  private long saved = MOST_SAVED;
  private long reckoned;

  Pauses(Clock clock, Health health, IntSupplier platformThreads) {
    this.clock = clock;
    this.health = health;
    this.platformThreads = platformThreads;
    reckoned = clock.now();
  }

  /** A yes counts as that need's turn. */
  boolean affords(Need need) {
    earn();
    Long last = served.get(need);
    boolean turn = last == null || clock.now() - last >= TURN;
    boolean affordable = saved > ceiling * need.sixthsLeft(turn) / 6;
    if (affordable) {
      served.put(need, clock.now());
    }
    return affordable;
  }

  private void earn() {
    long earned = (clock.now() - reckoned) / Need.PAUSE_SHARE;
    reckoned += earned * Need.PAUSE_SHARE;
    saved = Math.min(ceiling, saved + earned);
  }

  /** Asks, and pays for the whole call: how much of it the JVM stood still cannot be known. */
  <T> T during(Supplier<T> question) {
    int threads = Math.max(FEW_THREADS, platformThreads.getAsInt());
    ceiling = Math.max(LEAST_SAVED, MOST_SAVED * FEW_THREADS / threads);
    earn();
    long start = clock.now();
    try {
      return question.get();
    } finally {
      long nanos = clock.now() - start;
      saved -= Math.min(nanos, LONGEST);
      health.add(Health.Count.PAUSES, 1);
      health.add(Health.Count.PAUSE_NANOS, nanos);
    }
  }
}
