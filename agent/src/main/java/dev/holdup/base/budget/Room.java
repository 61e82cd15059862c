package dev.holdup.base.budget;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Decides whether a store may grow. A store starts with its own part of the {@link Budget}, borrows
 * from the spare memory as it grows, and gives that back as it shrinks.
 *
 * <p>It borrows a little ahead, and keeps that as a reserve for essential entries. So when another
 * store has taken all spare memory, or generated classes have filled this one, the application's
 * next class or semaphore still fits.
 *
 * <p>Nothing here waits. Threads that race may admit a few entries too many.
 */
public final class Room {
  /** The bytes that stores may borrow. */
  static final class Spare {
    private final long all;
    private final AtomicLong free;

    Spare(long bytes) {
      all = bytes;
      free = new AtomicLong(bytes);
    }
  }

  private static final Spare SPARE = new Spare(Budget.spareBytes(Budget.HEAP));

  private final Spare spare;
  private final int bytesEach;
  private final int own;
  private final int most;

  /** How many entries the store has memory for now. */
  private final AtomicInteger granted;

  public Room(Budget budget) {
    this(SPARE, budget.bytesEach, budget.own(Budget.HEAP), budget.entries());
  }

  /** Room for this many entries, which borrows nothing. */
  public Room(int most) {
    this(SPARE, 0, most, most);
  }

  Room(Spare spare, int bytesEach, int own, int most) {
    this.spare = spare;
    this.bytesEach = bytesEach;
    this.own = own;
    this.most = most;
    granted = new AtomicInteger(own);
  }

  /** The most entries that the store can ever have. */
  public int most() {
    return most;
  }

  /**
   * Whether one more entry fits.
   *
   * @param size how many the store has
   * @param essential false for an entry that must leave the reserve, and half of the spare memory,
   *     to others: one of a generated class, or a detail
   */
  public boolean admits(int size, boolean essential) {
    int wanted = size + 1 + own / 4;
    int missing = Math.min(wanted, most) - granted.get();
    long bytes = (long) missing * bytesEach;
    if (missing > 0 && spare.free.get() - bytes >= (essential ? 0 : spare.all / 2)) {
      spare.free.addAndGet(-bytes);
      granted.addAndGet(missing);
    }
    return essential ? size < granted.get() : wanted <= granted.get();
  }

  /** Gives back what a store of this size no longer needs. */
  public void shrinkTo(int size) {
    int had = granted.get();
    int needed = Math.max(own, size + 1 + own / 4);
    if (needed < had && granted.compareAndSet(had, needed)) {
      spare.free.addAndGet((long) (had - needed) * bytesEach);
    }
  }
}
