package dev.holdup.state.threads;

import dev.holdup.base.model.TraceContext;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import org.jspecify.annotations.Nullable;

/** A hold that was in another thread's way, with what the spans of both need to know of it. */
public final class BlockingHold {
  public final long since;

  /**
   * The acquire. Its trace is in {@link #trace()}, since that may be learnt only at the release.
   */
  public final Call acquire;

  // The watchdog writes these while the hold lasts, and the holder as it ends.
  private volatile @Nullable CallStack holding;
  private volatile @Nullable TraceContext trace;
  private volatile int waiters;
  private volatile long ended;

  public BlockingHold(long since, Call acquire) {
    this.since = since;
    this.acquire = acquire;
    this.trace = acquire.trace();
  }

  /** The holder's stack at some moment while it held. */
  public @Nullable CallStack holding() {
    return CallStack.ifKept(holding);
  }

  public void holding(@Nullable CallStack stack) {
    holding = stack;
  }

  public @Nullable TraceContext trace() {
    return trace;
  }

  /** The most threads seen waiting at once. */
  public int waiters() {
    return waiters;
  }

  public void seenBlocking(int threads) {
    waiters = Math.max(waiters, threads);
  }

  public void end(long now, @Nullable TraceContext span) {
    trace = span;
    ended = now;
  }

  public boolean isOver() {
    return ended != 0;
  }

  /** Whether it is over, and lasted through this moment. */
  public boolean spanned(long time) {
    return since <= time && ended > time;
  }
}
