package dev.holdup.hooks;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

/**
 * The little that the hooks know about a lock instance, in a table by its identity hash. Locks that
 * share a cell only slow each other down.
 *
 * <p>A cell counts the recorder's requests to be told of its locks' uncontended calls. While the
 * count is not zero, those locks are <em>watched</em>.
 *
 * <p>The table also keeps the unrecorded holds whose method has no local to keep them in. Such a
 * hold is opened before the lock is taken, so several threads may open one for the same lock. Its
 * place is therefore chosen by the lock and the thread together, and no atomic instruction is
 * needed. Only the thread that opened a hold closes it.
 */
public final class Cells {
  /** The cell of all locks that have no hash yet, and so are unknown to the recorder. */
  public static final int UNMET = 0;

  private static final int CELLS = 1 << 14;

  // A cell's words. EVER_OPENED is set for good once one of its locks has had an open hold, so that
  // the locks of other cells can skip looking for one.
  private static final int REASONS = 0;
  private static final int EVER_OPENED = 1;

  // An open hold's words.
  private static final int STAMP = 2;
  private static final int HOLDER_AND_SITE = 3;

  private static final int WORDS = 4;

  private static final long[] TABLE = new long[CELLS * WORDS];

  private Cells() {}

  @ForceInline
  public static int of(Object sync) {
    return ofHash(Syncs.hashBits(sync));
  }

  @ForceInline
  static int ofHash(int hash) {
    return hash & (CELLS - 1);
  }

  /** Adds reasons to watch a cell, or takes them away. */
  public static void watch(int cell, int reasons) {
    long word = (cell & (CELLS - 1)) * (long) WORDS + REASONS;
    Unsafe.getUnsafe().getAndAddLong(TABLE, Hooks.FIRST_LONG + Long.BYTES * word, reasons);
  }

  @ForceInline
  static boolean isWatched(int cell) {
    return TABLE[cell * WORDS + REASONS] != 0;
  }

  // The hot path reads a lock's hash once, and passes that to the next five methods.

  /** Whether the lock is not watched, and the current thread has no open hold of it. */
  @ForceInline
  static boolean isBlank(int hash) {
    return marks(hash) == 0 || mayOpen(hash);
  }

  /** Zero if the lock is not watched, and no thread can have an open hold of it. */
  @ForceInline
  static long marks(int hash) {
    return TABLE[firstWord(hash) + REASONS] | TABLE[firstWord(hash) + EVER_OPENED];
  }

  /** Whether the lock is not watched, and there is room for a hold of the current thread's. */
  @ForceInline
  static boolean mayOpen(int hash) {
    int holdKey = holdKey(hash, Thread.currentThread());
    return (TABLE[firstWord(hash) + REASONS] | TABLE[firstWord(holdKey) + STAMP]) == 0;
  }

  /** Opens a hold: the current thread is about to take the lock, unrecorded. */
  @ForceInline
  static void open(int hash, int site) {
    int holdKey = holdKey(hash, Thread.currentThread());
    TABLE[firstWord(holdKey) + HOLDER_AND_SITE] = (long) holdKey << 32 | site;
    TABLE[firstWord(holdKey) + STAMP] = Hooks.tick;
    if (TABLE[firstWord(hash) + EVER_OPENED] == 0) {
      TABLE[firstWord(hash) + EVER_OPENED] = 1;
    }
  }

  /**
   * Closes the current thread's hold if it is unwatched and began in this tick. Returns whether it
   * did.
   */
  @ForceInline
  static boolean closeBrief(int hash) {
    int holdKey = holdKey(hash, Thread.currentThread());
    int first = firstWord(holdKey);
    boolean brief =
        TABLE[firstWord(hash) + REASONS] == 0
            && (int) (TABLE[first + HOLDER_AND_SITE] >>> 32) == holdKey
            && TABLE[first + STAMP] == Hooks.tick;
    if (brief) {
      TABLE[first + STAMP] = 0;
    }
    return brief;
  }

  /** When this thread opened a hold of this lock, or zero if it has none open. */
  @ForceInline
  public static long stamp(Object sync, Thread thread) {
    int holdKey = holdKey(Syncs.hashBits(sync), thread);
    return (int) (TABLE[firstWord(holdKey) + HOLDER_AND_SITE] >>> 32) == holdKey
        ? TABLE[firstWord(holdKey) + STAMP]
        : 0;
  }

  /** The site at which this thread opened a hold of this lock, or zero if it has none open. */
  @ForceInline
  public static int site(Object sync, Thread thread) {
    return stamp(sync, thread) == 0
        ? 0
        : (int) TABLE[firstWord(holdKey(Syncs.hashBits(sync), thread)) + HOLDER_AND_SITE];
  }

  /** Ends the current thread's open hold of this lock. It must have one. */
  @ForceInline
  public static void close(Object sync) {
    TABLE[firstWord(holdKey(Syncs.hashBits(sync), Thread.currentThread())) + STAMP] = 0;
  }

  @ForceInline
  private static int holdKey(int hash, Thread thread) {
    return hash + (int) Hooks.id(thread);
  }

  @ForceInline
  private static int firstWord(int hash) {
    return ofHash(hash) * WORDS;
  }

  public static void clear() {
    Arrays.fill(TABLE, 0);
  }
}
