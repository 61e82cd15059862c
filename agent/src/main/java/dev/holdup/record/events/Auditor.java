package dev.holdup.record.events;

import dev.holdup.base.model.Kind;
import dev.holdup.hooks.CallToken;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.record.pools.StampedLimit;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import org.jspecify.annotations.Nullable;

/**
 * Hears of every acquisition and release while tests are audited, once the recorder has decided
 * that it is one. It is called from hooks, on the thread that makes the call.
 */
public interface Auditor {
  /** Permits are taken. A join takes them only to wait for others, and need not give them back. */
  void acquired(
      SemaphoreLimit semaphore,
      Object sync,
      @Nullable Place place,
      @Nullable CallToken call,
      long permits,
      boolean join);

  /** A running call is about to return permits that it took itself. */
  void releasingOwn(SemaphoreLimit semaphore, CallToken call, long permits);

  /**
   * Any other release is about to be made.
   *
   * @param odd whether its call has tried to acquire, and holds nothing
   */
  void releasing(SemaphoreLimit semaphore, @Nullable Place place, long permits, boolean odd);

  /**
   * A pool has lent an item, whose loan will end by itself; or with none, a permit. Any thread may
   * say so.
   */
  void lent(PoolLimit pool, Hold loan, @Nullable Object item);

  void stamped(StampedLimit lock, LockStats stats, Place place);

  /** A stamp has come back, or a pool's permit. */
  void returned(Limit limit, Kind kind);

  /** A lock is taken or re-entered. */
  void locked(Object sync, LockStats stats, Place place);

  /** The next unlock is that of the method that locked at this site. */
  void unlockingFrom(int site);

  void unlocking(Object sync, Kind kind);

  /** A lock or a pool has thrown, because it was given back what the thread did not have. */
  void refused(LockStats stats, @Nullable Place place);

  /** Stands for the test that wants this thread's orders of locks. Zero if none does. */
  int orderKey();

  void nested(Event.Nesting nesting);

  /** The thread starts another, or gives a task to an executor. */
  void handingOver(Object threadOrTask);

  /** An executor's thread goes on to this task, or to none. */
  void takingUp(@Nullable Object task);

  /** The same for a task that may run inside another, until {@link #finished}. */
  void beginning(Object task);

  void finished();
}
