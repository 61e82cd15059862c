package dev.holdup.pools;

import dev.holdup.adapters.PoolAdapter.Quirk;
import dev.holdup.clock.Clock;
import dev.holdup.model.Kind;
import dev.holdup.permits.Limit;
import dev.holdup.site.Call;
import dev.holdup.state.ThreadState;
import dev.holdup.state.Wait;
import org.jspecify.annotations.Nullable;

/**
 * One try to borrow from a pool, or to take a stamp. It is a wait once it has queued. If its answer
 * comes by way of a future or a continuation, it outlives the call that began it.
 */
public final class Attempt extends Wait {
  /** Where nothing shows that a call has queued, it is a wait from this length. */
  private static final long SHORTEST_UNSEEN = Clock.MILLIS;

  public final Limit limit;
  public final ThreadState thread;

  /** The hash of its key or route. */
  public final int key;

  private @Nullable Attempt outer;
  private int site;
  private volatile boolean queued;
  private volatile @Nullable Pending pending;
  private @Nullable Call call;

  public Attempt(Limit limit, Kind kind, ThreadState thread, int key, boolean timed, long now) {
    super(new Request(limit, kind, 1, timed), now);
    this.limit = limit;
    this.thread = thread;
    this.key = key;
  }

  /** The innermost that the thread is in. */
  public static @Nullable Attempt of(ThreadState thread) {
    return thread.borrowing() instanceof Attempt attempt ? attempt : null;
  }

  /** Makes it its thread's innermost. */
  public void enter() {
    outer = of(thread);
    site = thread.takeBorrowSite();
    thread.borrowing(this);
  }

  public void leave() {
    thread.borrowing(outer);
    outer = null;
  }

  /** The attempt on another pool that this one is a part of. */
  public @Nullable Attempt outer() {
    return outer;
  }

  /** See {@link ThreadState#borrowSite}. */
  public int site() {
    return site;
  }

  public void markQueued() {
    queued = true;
  }

  public boolean isWait(long now) {
    return queued
        || (limit instanceof WatchedPool pool
            && pool.adapter.has(Quirk.HIDES_ITS_QUEUE)
            && now - since >= SHORTEST_UNSEEN);
  }

  public boolean stopsItsThread() {
    Pending entry = pending;
    return entry == null || entry.isThread();
  }

  /** Its entry in the table of those that no thread's state leads to. */
  public @Nullable Pending pending() {
    return pending;
  }

  void pending(Pending entry) {
    pending = entry;
  }

  /** The call that began it, where another thread may end it. */
  public @Nullable Call call() {
    return call;
  }

  public void call(Call asking) {
    call = asking;
  }
}
