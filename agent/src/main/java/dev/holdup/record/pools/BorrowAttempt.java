package dev.holdup.record.pools;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.limit.Retries;
import dev.holdup.state.site.Call;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import org.jspecify.annotations.Nullable;

/**
 * One try to borrow from a pool, or to take a stamp. It is a wait once it has queued. If its answer
 * comes by way of a future or a continuation, it outlives the call that began it.
 */
public final class BorrowAttempt extends Wait {
  /** Where nothing shows that a call has queued, it is a wait from this length. */
  private static final long SHORTEST_UNSEEN = Clock.MILLIS;

  public final Limit limit;
  public final ThreadState thread;

  /** The hash of its key or route. */
  public final int key;

  private @Nullable BorrowAttempt outer;
  private int site;
  private volatile boolean queued;
  private volatile @Nullable PendingBorrow pending;
  private @Nullable Call call;
  private @Nullable Origin origin;

  /** Whether its pool's demand has it as waiting. Written under the pool's monitor. */
  volatile boolean inDemand;

  public BorrowAttempt(
      Limit limit, Kind kind, ThreadState thread, int key, boolean timed, long now) {
    super(new Request(limit, kind, 1, timed), now);
    this.limit = limit;
    this.thread = thread;
    this.key = key;
  }

  /** The innermost that the thread is in. */
  public static @Nullable BorrowAttempt of(ThreadState thread) {
    return thread.borrowing() instanceof BorrowAttempt attempt ? attempt : null;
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
  public @Nullable BorrowAttempt outer() {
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
        || (limit instanceof PoolLimit pool
            && pool.adapter.has(Quirk.HIDES_ITS_QUEUE)
            && now - since >= SHORTEST_UNSEEN);
  }

  /**
   * Who asks, for {@link DemandMeter}. One thread can have many asynchronous requests under way.
   */
  public long caller() {
    boolean request =
        call != null && limit instanceof PoolLimit pool && pool.adapter.has(Quirk.NEVER_PARKS);
    return request ? Retries.NO_THREAD : thread.id();
  }

  public boolean stopsItsThread() {
    PendingBorrow entry = pending;
    return entry == null || entry.isThread();
  }

  /** Its entry in the table of those that no thread's state leads to. */
  public @Nullable PendingBorrow pending() {
    return pending;
  }

  void pending(PendingBorrow entry) {
    pending = entry;
  }

  /** For a reactive borrow: the calls that it is part of, if they are known. */
  public @Nullable Origin origin() {
    return origin;
  }

  public void origin(@Nullable Origin found) {
    origin = found;
  }

  /** The call that began it, where another thread may end it. */
  public @Nullable Call call() {
    return call;
  }

  public void call(Call asking) {
    call = asking;
  }
}
