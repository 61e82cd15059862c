package dev.holdup.state.stats;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.clock.WaitLevel;
import java.util.ArrayList;
import java.util.List;

/** How one name has fared lately. For the watchdog alone. */
public final class RecentTotals {
  private static final int SLOTS = 12;
  private static final long SLOT = 5 * Clock.SECONDS;

  /** Short waits are sampled, so a shorter time says little about them. */
  private static final long SHORTEST_JUDGED = 500 * Clock.MILLIS;

  /** So many threads wait on average where the queue is hardly ever empty. */
  private static final double QUEUEING = 0.9;

  /** What one slot of time has added. */
  private record Growth(long slot, double seconds, long refused) {}

  public final LoadHistory load = new LoadHistory();

  /** It also has the waits that were only sampled, which are in no total. */
  public final WaitLevel level = new WaitLevel();

  /** Empty for all the names that have had no trouble. */
  private List<Growth> minute = List.of();

  private double seconds;
  private long refused;
  private long noted;
  private long sampledNanos;
  private long judged;
  private double judgedSeconds;
  private long queueingSince;

  /** Notes the totals since the start. The seconds include the waits that are not over. */
  public void note(long now, double allSeconds, long allRefused) {
    long slot = now / SLOT;
    // A wait that has just ended may for a moment be in neither sum.
    double more = Math.max(0, allSeconds - seconds);
    if (more > 0 || allRefused > refused) {
      List<Growth> kept = new ArrayList<>(minute);
      boolean same = !kept.isEmpty() && kept.get(kept.size() - 1).slot == slot;
      Growth last = same ? kept.remove(kept.size() - 1) : new Growth(slot, 0, 0);
      kept.add(new Growth(slot, last.seconds + more, last.refused + allRefused - refused));
      minute = kept;
    }
    if (!minute.isEmpty() && minute.get(0).slot <= slot - SLOTS) {
      minute = minute.stream().filter(one -> one.slot > slot - SLOTS).toList();
    }
    // The time has built up since the last call, and so has been draining for as long.
    level.add(Math.round(more * Clock.SECONDS), noted == 0 ? now : noted);
    noted = now;
    seconds += more;
    refused = allRefused;
    if (now - judged >= SHORTEST_JUDGED) {
      boolean queue = judged != 0 && (seconds - judgedSeconds) * 1e9 >= QUEUEING * (now - judged);
      queueingSince = !queue ? 0 : queueingSince == 0 ? now : queueingSince;
      judged = now;
      judgedSeconds = seconds;
    }
  }

  /** Adds waiting that a sample has guessed at. */
  public void sampled(long nanos, long now) {
    sampledNanos += nanos;
    level.add(nanos, now);
  }

  public long sampledNanos() {
    return sampledNanos;
  }

  /** Since the start, with the waits that were not over when it was last told. */
  public double allWaitSeconds() {
    return seconds;
  }

  /** In the last minute, as is {@link #refused}. */
  public double waitSeconds() {
    return minute.isEmpty() ? 0 : minute.stream().mapToDouble(Growth::seconds).sum();
  }

  public long refused() {
    return minute.isEmpty() ? 0 : minute.stream().mapToLong(Growth::refused).sum();
  }

  /** For how long threads are known to have queued without a break, however briefly each. */
  public long queueing() {
    return queueingSince == 0 ? 0 : judged - queueingSince;
  }
}
