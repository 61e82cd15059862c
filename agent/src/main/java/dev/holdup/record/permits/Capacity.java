package dev.holdup.record.permits;

import dev.holdup.base.clock.Clock;

/**
 * How many permits a semaphore should have. For one that is older than the agent this is an
 * estimate: the most seen available plus in use, which grows as older permits come back.
 *
 * <p>An estimate grows freely for one {@code leak} period from the first use. Later it grows by the
 * older permits that came back in that period or that earlier waiters took. It may always grow to
 * the size that the code or a Resilience4j configuration gives.
 *
 * <p>Without such a size, permits that pass between threads keep the estimate low until the load
 * falls. If none passes for a quarter of {@code leak} before then, the estimate settles too low,
 * and their return can be a suspected {@code unmatched_release}.
 */
final class Capacity {
  /** How sure the limit is. An estimate goes through the last four in order. */
  enum State {
    KNOWN,
    /** Nothing has been taken or returned since the agent came. */
    UNUSED,
    GROWING,
    /**
     * It has had its time to grow. But where permits pass between threads, an older one's return
     * looks like a newer one's, and the difference shows only when the load falls.
     */
    UNRESTED,
    SETTLED
  }

  /**
   * An older permit that has just come back may be on its way to the next holder, seen by nobody.
   */
  private static final long IN_TRANSIT = 200 * Clock.MILLIS;

  private final boolean preAttach;
  private final long inCode;
  private State state;
  private long limit;
  private long olderPermitsUntil;
  private long growsUntil;

  /** The fewest permits that can be out: each release may have returned one that was seen taken. */
  private long surelyOut;

  /** The part of the estimate that rests on pairing releases with their own threads' holds. */
  private long guessed;

  /** Permits that resizing code released, and that were taken for returns. */
  private long mayHaveGrown;

  private Capacity(long limit, State state, boolean preAttach, long inCode) {
    this.limit = limit;
    this.state = state;
    this.preAttach = preAttach;
    this.inCode = inCode;
  }

  static Capacity known(long limit, boolean preAttach) {
    return new Capacity(limit, State.KNOWN, preAttach, 0);
  }

  /**
   * Starts an estimate.
   *
   * @param inCode the size that the code or its configuration gives the semaphore, or zero
   */
  static Capacity estimate(long available, long inCode) {
    return new Capacity(Math.max(0, available), State.UNUSED, true, inCode);
  }

  long limit() {
    return limit;
  }

  boolean isEstimate() {
    return state != State.KNOWN;
  }

  boolean isPreAttach() {
    return preAttach;
  }

  boolean isGrowing(long now) {
    return state == State.UNUSED || (isEstimate() && now < growsUntil);
  }

  /** The semaphore is in use. Older permits are expected back for this long after its first use. */
  void use(long now, long leakNanos) {
    if (preAttach && olderPermitsUntil == 0) {
      olderPermitsUntil = now + leakNanos;
      growsUntil = olderPermitsUntil;
      state = state == State.UNUSED ? State.GROWING : state;
    }
  }

  boolean expectsOlderPermits(long now) {
    return preAttach && (olderPermitsUntil == 0 || now < olderPermitsUntil);
  }

  void olderPermitReturned(long now) {
    growsUntil = Math.max(growsUntil, now + IN_TRANSIT);
  }

  void resize(long by) {
    limit += by;
  }

  void mayHaveGrown(long by) {
    mayHaveGrown += by;
  }

  /** Permits are taken, or with a negative number returned. */
  void count(long permits) {
    surelyOut = Math.max(0, surelyOut + permits);
  }

  /** Raises an estimate to the permits that are available plus those that are recorded as out. */
  void see(long available, long recorded, long now) {
    if (isEstimate()) {
      long before = limit;
      long permits = available + recorded;
      limit = Math.max(limit, isGrowing(now) ? permits : Math.min(permits, inCode));
      guessed = Math.max(0, Math.min(guessed + limit - before, limit - available - surelyOut));
    }
  }

  /**
   * Undoes what the estimate gained by guessing that threads return their own permits. Returns how
   * many permits are out whichever way releases and acquires are paired.
   */
  long dropGuesses() {
    limit -= guessed;
    guessed = 0;
    return surelyOut;
  }

  /**
   * Raises the limit by the part of a surplus that a resize or an older permit could explain.
   *
   * @param routine whether it showed at a release that returns handed-on permits all the time
   * @return that part
   */
  long excuse(long surplus, boolean routine) {
    boolean hidden = routine && inCode == 0 && (state == State.GROWING || state == State.UNRESTED);
    long excused = hidden ? surplus : Math.min(surplus, mayHaveGrown);
    mayHaveGrown -= hidden ? 0 : excused;
    limit += excused;
    return excused;
  }

  /**
   * For the watchdog: moves an estimate on to its next {@link State}.
   *
   * @param resting whether no hold is recorded, and none has been for a while
   * @param passed whether permits pass between threads, which hides the older ones
   */
  void review(long now, boolean resting, boolean passed) {
    if (state == State.GROWING && now >= growsUntil) {
      state = State.UNRESTED;
    }
    if (state == State.UNRESTED && resting) {
      state = State.SETTLED;
    } else if (state == State.UNRESTED && passed) {
      limit = Math.max(limit, inCode);
    }
  }
}
