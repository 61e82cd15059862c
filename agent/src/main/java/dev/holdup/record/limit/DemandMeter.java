package dev.holdup.record.limit;

import dev.holdup.state.stats.HealthyDemand;
import org.jspecify.annotations.Nullable;

/**
 * The most permits that one semaphore's or pool's callers have wanted at once: in use, waited for,
 * and refused within the last mean hold. The sum is taken at each call that can raise it, so no
 * burst falls between two of the watchdog's rounds.
 *
 * <p>It uses the limit's monitor, which also guards the limit's account. A caller leaves one of the
 * three parts before it enters another, so it never counts twice.
 */
public final class DemandMeter {
  private final Limit limit;
  private final Retries retries;

  /** The hash of the one key or route that it counts, or null if it counts all. */
  private final @Nullable Integer key;

  private int identity = System.identityHashCode(this);

  /** Null unless somebody has been refused lately. */
  private @Nullable RefusedCallers refused;

  private long waiting;

  /** Since the watchdog's last round. */
  private long leastWaiting;

  private long peak;
  private long peakTime;
  private boolean offered;
  private long lastSize;

  public DemandMeter(Limit limit, Retries retries) {
    this(limit, retries, null);
  }

  private DemandMeter(Limit limit, Retries retries, @Nullable Integer key) {
    this.limit = limit;
    this.retries = retries;
    this.key = key;
  }

  /** A new meter for one key of the same pool. */
  public DemandMeter forKey(int hash) {
    return new DemandMeter(limit, retries, hash);
  }

  /**
   * A meter for the only key that this one has counted so far. It takes over the identity, since
   * the peaks that the name has were measured against that key's limit. Hold the limit's monitor.
   */
  public DemandMeter splitOff(int hash) {
    DemandMeter part = forKey(hash);
    int fresh = part.identity;
    part.identity = identity;
    part.refused = refused == null ? null : refused.copy();
    part.waiting = waiting;
    part.peak = peak;
    part.peakTime = peakTime;
    part.offered = offered;
    part.lastSize = lastSize;
    identity = fresh;
    lastSize = 0;
    return part;
  }

  /**
   * What would be lost with it: a peak that the name does not have yet, or MAX_VALUE while it
   * counts callers who wait or were refused. Hold the limit's monitor.
   */
  public long worth() {
    return waiting > 0 || refused != null ? Long.MAX_VALUE : offered ? 0 : peak;
  }

  /** The level that a call must pass to be of interest. Hold the limit's monitor. */
  public long peak() {
    return peak;
  }

  /**
   * A caller's permits have just entered the account. Hold the limit's monitor.
   *
   * @param thread the id of the caller's, or {@link Retries#NO_THREAD}
   * @param again whether it is known to have tried before
   */
  public void served(long thread, boolean again, long permits, long now) {
    if (refused != null && thread != Retries.NO_THREAD) {
      int cell = Retries.cell(identity, thread);
      forgetLastTry(cell, again || retries.isRetry(cell, now), permits);
      retries.served(cell);
    }
    measure(now);
  }

  /** A caller begins to wait. The parameters are those of {@link #served}. */
  public void queued(long thread, boolean again, long permits, long now) {
    synchronized (limit) {
      if (refused != null && thread != Retries.NO_THREAD) {
        int cell = Retries.cell(identity, thread);
        forgetLastTry(cell, again || retries.isRetry(cell, now), permits);
      }
      waiting += permits;
      measure(now);
    }
  }

  public void dequeued(long permits) {
    synchronized (limit) {
      waiting = Math.max(0, waiting - permits);
      leastWaiting = Math.min(leastWaiting, waiting);
    }
  }

  /**
   * A caller is turned away, or gives up. The other parameters are those of {@link #served}.
   *
   * @param asked when its hold would have begun, had there been no limit
   */
  public void refused(long thread, boolean again, long permits, long asked, long now) {
    long hold = meanHold();
    if (thread == Retries.NO_THREAD) {
      addRefused(permits, asked, hold, now);
      return;
    }
    int cell = Retries.cell(identity, thread);
    boolean retry = again || retries.isRetry(cell, asked);
    retries.refused(cell, now);
    // A spinning thread would otherwise keep the monitor from those that release.
    if (!retry
        || retries.group(cell) == 0
        || !RefusedCallers.joins(retries.group(cell), asked, hold)) {
      synchronized (limit) {
        forgetLastTry(cell, retry, permits);
        retries.group(cell, addRefused(permits, asked, hold, now));
      }
    }
  }

  private long addRefused(long permits, long asked, long hold, long now) {
    synchronized (limit) {
      RefusedCallers callers = refused == null ? new RefusedCallers() : refused;
      refused = callers;
      callers.keepFrom(now - hold);
      long group = callers.add(permits, asked, hold);
      measure(now);
      return group;
    }
  }

  private void forgetLastTry(int cell, boolean sameCaller, long permits) {
    if (sameCaller && refused != null) {
      refused.remove(permits, retries.group(cell));
    }
    retries.group(cell, 0);
  }

  /** Until a hold has ended, each has lasted since before any refusal. */
  private long meanHold() {
    return limit.stats().demand.meanHold(limit.stats().leakNanos);
  }

  /** Takes the sum now. Hold the limit's monitor. */
  public void measure(long now) {
    long kept = waiting + (refused == null ? 0 : refused.keepFrom(now - meanHold()));
    long above = peak - kept;
    raise(kept + (key == null ? limit.surelyUsed(above) : limit.surelyUsed(key, above)), now);
  }

  private void raise(long permits, long now) {
    if (permits > peak) {
      peak = permits;
      peakTime = now;
      offered = false;
    }
  }

  /**
   * For the watchdog, which found so many permits waited for in this round. If the count has been
   * above that ever since the last round, a hook has missed the end of a wait.
   */
  public void seeWaiting(long permits) {
    synchronized (limit) {
      waiting -= Math.max(0, leastWaiting - permits);
      leastWaiting = waiting;
    }
  }

  /** For the watchdog: gives a new peak to the name. Hold the limit's monitor. */
  public void review(PermitCounts counts, boolean alive, long now) {
    if (alive && counts.holdersUnknown()) {
      raise(counts.used(), now);
    }
    review(counts.estimated() ? 0 : counts.limit(), now);
  }

  /** The same against a limit of so many permits, which is none unless it is positive. */
  public void review(long permits, long now) {
    HealthyDemand name = limit.stats().demand;
    boolean known = permits > 0;
    // Nothing tells whether a peak came before or after a resize. The larger size alarms nobody.
    long size = Math.max(lastSize, permits);
    if (known && peak > 0 && !offered) {
      name.offer(identity, peak, size, peakTime, now);
      offered = true;
    }
    if (!name.counts(peakTime) || (known && lastSize != 0 && lastSize != permits)) {
      peak = 0;
    }
    lastSize = known ? permits : 0;
    if (refused != null && refused.keepFrom(now - meanHold()) == 0) {
      refused = null;
    }
  }
}
