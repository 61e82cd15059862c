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

  /** The thread that has taken the loan over from its borrower, if any has. */
  volatile @Nullable ThreadState worker;

  // The adapter's measure of progress, the loan that it was read for, and when it last changed.
  private long progress;
  private long progressOf;
  private long progressed;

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

  /** Spares the JVM making an identity hash for each loan of a pool that lends new objects. */
  @Override
  public int hashCode() {
    return (int) key();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  public boolean equals(@Nullable Object other) {
    return this == other;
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

  public void handTo(@Nullable ThreadState thread) {
    worker = thread;
  }

  /** Whether it has been seen to make progress, in this loan and within the time of a leak. */
  boolean isProgressing(Object lent) {
    long now = pool.adapter.progress(lent);
    progressed = progressOf != stamp ? 0 : now != progress && now != 0 ? Hooks.tick : progressed;
    progress = now;
    progressOf = stamp;
    return progressed != 0 && Hooks.tick - progressed < pool.stats().leakNanos;
  }

  boolean hasLostHandle() {
    WeakReference<Object> known = handle;
    return known != null && known.refersTo(null);
  }
}
