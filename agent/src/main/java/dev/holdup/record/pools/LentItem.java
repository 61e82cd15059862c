package dev.holdup.record.pools;

import dev.holdup.base.clock.Sampler;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.hooks.Hooks;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * An object that a pool has lent. A hot pool's items stay between loans, and are the whole path of
 * a borrow that is no sample. Only one thread has an item at a time, so it writes without a lock.
 */
public final class LentItem extends WeakTable.Entry<Object, LentItem> {
  public final PoolLimit pool;

  /** The pool's, which is two loads nearer here. */
  public final Sampler sampler;

  /** The hash of its key or route. */
  final int key;

  /** The coarse clock when it was lent; zero while the pool has it. */
  long stamp;

  ThreadState borrower;
  int site;

  /** Null unless the present loan is recorded. */
  @Nullable Hold loan;

  /** The object without which the application cannot end the recorded loan. */
  private volatile @Nullable WeakReference<Object> handle;

  // Loans that were not recorded, and how many of those the pool's totals have.
  long quietLoans;
  long counted;

  LentItem(Object lent, PoolLimit pool, int key, ThreadState borrower) {
    super(lent, WeakTable.keyOf(lent, pool.adapter));
    this.pool = pool;
    this.sampler = pool.stats().sampler;
    this.key = key;
    this.borrower = borrower;
  }

  public boolean isLent() {
    return stamp != 0;
  }

  /** Returns false if the loan has to be recorded after all. */
  @SuppressWarnings("ReferenceEquality") // States are identities.
  public boolean lendQuietly(ThreadState thread, int from) {
    if (stamp != 0 || !pool.isHot(from)) {
      return false;
    }
    // Storing a reference costs the collector more than comparing it does.
    if (borrower != thread) {
      borrower = thread;
    }
    site = from;
    quietLoans++;
    stamp = Hooks.tick;
    return true;
  }

  /** Returns false if the loan was recorded, or may have been long. */
  public boolean returnQuietly() {
    boolean brief = stamp == Hooks.tick && loan == null;
    if (brief) {
      stamp = 0;
    }
    return brief;
  }

  /**
   * Notes what the application must keep to return this item.
   *
   * @param object null once the application has got at the item itself, and needs nothing else
   */
  public void heldThrough(@Nullable Object object) {
    handle = object == null || loan == null ? null : new WeakReference<>(object);
  }

  boolean hasLostHandle() {
    WeakReference<Object> known = handle;
    return known != null && known.refersTo(null);
  }
}
