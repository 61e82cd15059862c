package dev.holdup.state.stats;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.LockSnapshot.PeakDemand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was asked of one name's limits outside its incidents: the worst peak of any instance, and
 * the mean hold. A peak may be the start of an incident, so it is pending until none has followed.
 *
 * <p>Any thread may note or read a hold. The rest is for the watchdog alone.
 */
public final class HealthyDemand {
  /** A peak that no stall follows within this time did not lead up to one. */
  private static final long LEAD_UP = 5 * Clock.SECONDS;

  /** A stall that one inspection misses may be there again at the next. */
  private static final long AFTER_A_STALL = 2 * Clock.SECONDS;

  /** The callers that an incident has kept back come all at once when it ends. */
  private static final long AFTER_AN_INCIDENT = 10 * Clock.SECONDS;

  private static final int MOST_PENDING = 8;

  /** The mean is that of about so many of the latest holds. */
  private static final int HOLDS = 128;

  private record Peak(PeakDemand figure, int instance, long time) {
    /** A resize does not change what one instance's callers have wanted. */
    boolean beats(@Nullable Peak other) {
      if (other == null) {
        return true;
      }
      return instance != other.instance
          ? share(figure) > share(other.figure)
          : figure.peak() > other.figure.peak()
              || (figure.peak() == other.figure.peak() && figure.limit() != other.figure.limit());
    }
  }

  /** Oldest first, and each worse than the one before. */
  private List<Peak> pending = List.of();

  private @Nullable Peak settled;
  private long pendingUntil;
  private volatile long healthyFrom;

  // Raced for without a lock: a lost update leaves out one hold.
  private float meanHold;
  private int holds;

  /** How much of its limit a peak needed. Of several instances, the worst has the largest share. */
  public static double share(PeakDemand figure) {
    return (double) figure.peak() / (double) figure.limit();
  }

  /** The name is in an open incident. Discards what is pending, and what comes soon after. */
  public void inIncident(long now) {
    pending = List.of();
    healthyFrom = now + AFTER_AN_INCIDENT;
  }

  /**
   * The name is in a stall that may become an incident, so what is pending stays pending. Call it
   * before the same inspection's {@link #settle}.
   */
  public void inStall(long now) {
    pendingUntil = now + AFTER_A_STALL;
  }

  /** Whether what happened then can still count. */
  public boolean counts(long time) {
    return time >= healthyFrom;
  }

  /**
   * Takes an instance's new peak.
   *
   * @param instance tells it from the name's others
   */
  public void offer(int instance, long permits, long limit, long time, long now) {
    Instant wall = Instant.now().minusNanos(now - time);
    Peak peak = new Peak(new PeakDemand(permits, limit, wall), instance, time);
    if (counts(time) && peak.beats(pending.isEmpty() ? settled : pending.get(pending.size() - 1))) {
      pending = new ArrayList<>(pending.subList(0, Math.min(pending.size(), MOST_PENDING - 1)));
      pending.add(peak);
    }
  }

  /** Accepts the peaks that have not led up to an incident. */
  public void settle(long now) {
    while (!pending.isEmpty() && now >= pendingUntil && now - pending.get(0).time >= LEAD_UP) {
      settled = pending.get(0);
      pending = List.copyOf(pending.subList(1, pending.size()));
    }
  }

  public @Nullable PeakDemand peak() {
    return settled == null ? null : settled.figure;
  }

  /** Notes a hold that was timed as a sample, and so was not chosen for its length. */
  public void held(long since, long until) {
    if (counts(since)) {
      int all = Math.min(holds + 1, HOLDS);
      meanHold += ((float) Math.max(0, until - since) - meanHold) / (float) all;
      holds = all;
    }
  }

  /** In nanoseconds, or {@code otherwise} until a hold has ended. */
  public long meanHold(long otherwise) {
    return holds == 0 ? otherwise : (long) meanHold;
  }
}
