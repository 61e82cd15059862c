package dev.holdup.state.stats;

import dev.holdup.base.clock.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One name's traffic and holds in its last minutes of health, for an incident to be compared with.
 * A stall is noticed some seconds after it began, so the latest readings are kept apart until they
 * are known to be healthy. For the watchdog alone.
 */
public final class LoadHistory {
  private static final int KEPT_APART = 4;
  private static final long HALF_LIFE = 120 * Clock.SECONDS;

  /**
   * Of a time with no calls only so much counts, or a night's idleness would halve the morning's
   * rate.
   */
  private static final long LONGEST_STEP = 3 * Clock.SECONDS;

  /** The holds that end this soon after a stall are still that stall's. */
  private static final long AFTERMATH = 3 * Clock.SECONDS;

  private static final int FEWEST_HOLDS = 10;

  /**
   * A name's totals since the start.
   *
   * @param waited in seconds, with the waits that were not over at the last inspection
   */
  public record Totals(
      long time, long acquisitions, long refused, long holds, double held, double waited) {
    public static Totals of(LockStats stats, long now) {
      return new Totals(
          now,
          stats.acquisitions.sum(),
          stats.refused(),
          stats.holds.count(),
          stats.holds.sumSeconds(),
          Math.max(stats.waits.sumSeconds(), stats.lately.allWaitSeconds()));
    }

    /** The calls that have had their answer. */
    public long calls() {
      return acquisitions + refused;
    }
  }

  /** Traffic in calls a second, and the mean hold in seconds. */
  public record Load(double rate, double hold) {}

  /** Oldest first. The steps between them have yet to be added to the sums. */
  private final List<Totals> apart = new ArrayList<>(0);

  private long troubledUntil;

  // Sums over the healthy steps, each faded by the healthy time since.
  private double seconds;
  private double calls;
  private double holds;
  private double held;
  private long allHolds;

  /** Takes a reading if the name has been used since the last. Call it about once a second. */
  public void note(LockStats stats, long now) {
    Totals last = apart.isEmpty() ? null : apart.get(apart.size() - 1);
    long answered = stats.acquisitions.sum() + stats.refused();
    if (last == null ? answered == 0 : last.calls() == answered && last.time > troubledUntil) {
      return;
    }
    if (last != null && last.time <= troubledUntil) {
      apart.clear();
    }
    apart.add(Totals.of(stats, now));
    if (apart.size() > KEPT_APART) {
      addOldestStep();
    }
  }

  private void addOldestStep() {
    Totals from = apart.remove(0);
    Totals to = apart.get(0);
    long step = Math.min(to.time - from.time, LONGEST_STEP);
    double kept = Math.pow(0.5, (double) step / HALF_LIFE);
    seconds = seconds * kept + step / 1e9;
    calls = calls * kept + (to.calls() - from.calls());
    holds = holds * kept + (to.holds - from.holds);
    held = held * kept + (to.held - from.held);
    allHolds += to.holds - from.holds;
  }

  /**
   * Notes that the name has been in a stall from {@code since} until now, so that none of that time
   * counts as healthy.
   *
   * @return the last reading from before then; the oldest that is kept if none is; null if the name
   *     had never been used
   */
  public @Nullable Totals troubled(long since, long now) {
    while (apart.size() > 1 && apart.get(1).time <= since) {
      addOldestStep();
    }
    Totals before = apart.isEmpty() ? null : apart.get(0);
    apart.clear();
    if (before != null) {
      apart.add(before);
    }
    troubledUntil = now + AFTERMATH;
    return before;
  }

  /** Null if it has had too few holds to tell. */
  public @Nullable Load usual() {
    return allHolds < FEWEST_HOLDS || holds <= 0 ? null : new Load(calls / seconds, held / holds);
  }
}
