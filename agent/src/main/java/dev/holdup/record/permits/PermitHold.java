package dev.holdup.record.permits;

import dev.holdup.hooks.CallToken;
import dev.holdup.state.site.Call;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.HoldState;
import org.jspecify.annotations.Nullable;

/** The permits of one acquisition, or of several that began together. Its semaphore guards it. */
public final class PermitHold extends Hold {
  private final long permits;

  /** The running call that took them; null once they are handed on. Only its thread writes this. */
  @Nullable CallToken token;

  HoldState call;
  long left;

  /** How many acquisitions this stands for, and how many of those are over. */
  long calls = 1;

  long callsOver;

  /**
   * Code often calls {@code acquire(limit)} to wait until all its tasks have finished. That is a
   * join, and does not count as holding the permits.
   */
  boolean join;

  /** An acquire at another line of the same call, which may be the one that is really out. */
  @Nullable Call otherAcquire;

  /** How many handed-on holds had to end before this one could. */
  int ahead;

  @Nullable HoldQueue queue;
  @Nullable PermitHold older;
  @Nullable PermitHold newer;

  public PermitHold(Hold.Start start, long permits, @Nullable CallToken token) {
    super(start);
    this.permits = permits;
    this.left = permits;
    this.token = token;
    this.call = token == null ? HoldState.HANDED_ON : HoldState.IN_CALL;
  }

  @Override
  protected boolean mustStayListed() {
    return token != null && !isOver();
  }

  /** Nothing is lost: its limit's account still has it. */
  @Override
  protected void unlisted() {}

  public boolean isJoin() {
    return join;
  }

  /** How many of its acquisitions have ended since this was last asked. */
  long takeCallsOver() {
    long over = left == 0 ? calls : (long) ((double) calls * (permits - left) / permits);
    long fresh = Math.max(0, over - callsOver);
    callsOver += fresh;
    return fresh;
  }

  /**
   * Its part of a length of time that it shared with the holds ahead of it, for weighing a sample.
   */
  public long share(long nanos) {
    return nanos / (1 + ahead);
  }
}
