package dev.holdup.hooks;

import java.util.Arrays;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;

/**
 * The little that the hooks know about a lock instance, in a table by its identity hash. Locks that
 * share a cell only slow each other down.
 *
 * <p>A cell counts the reasons that the recorder has to hear of its locks' uncontended calls. It
 * also has room for one unrecorded hold whose method has no local to keep it in. Only the thread
 * that opened that hold closes it.
 */
public final class Cells {
  /** The cell of all locks that have no hash yet, which the recorder has therefore never met. */
  public static final int UNMET = 0;

  private static final int CELLS = 1 << 14;

  // A cell's words.
  private static final int REASONS = 0;
  private static final int STAMP = 1;
  private static final int HOLDER_AND_SITE = 2;
  private static final int WORDS = 4;

  private static final long[] TABLE = new long[CELLS * WORDS];

  private Cells() {}

  @ForceInline
  public static int of(Object sync) {
    return Syncs.hashBits(sync) & (CELLS - 1);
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

  @ForceInline
  static boolean isBlank(int cell) {
    return (TABLE[cell * WORDS + REASONS] | TABLE[cell * WORDS + STAMP]) == 0;
  }

  /** The current thread is about to take the lock, unrecorded. */
  @ForceInline
  static void open(Object sync, int site) {
    int first = of(sync) * WORDS;
    TABLE[first + HOLDER_AND_SITE] = (long) holder(sync, Thread.currentThread()) << 32 | site;
    TABLE[first + STAMP] = Hooks.tick;
  }

  /** When this thread opened a hold of this lock in its cell, or zero if it has none there. */
  @ForceInline
  public static long stamp(Object sync, Thread thread) {
    int first = of(sync) * WORDS;
    return (int) (TABLE[first + HOLDER_AND_SITE] >>> 32) == holder(sync, thread)
        ? TABLE[first + STAMP]
        : 0;
  }

  @ForceInline
  private static int holder(Object sync, Thread thread) {
    return Syncs.hashBits(sync) + (int) Hooks.id(thread);
  }

  /** The site of the cell's open hold. */
  @ForceInline
  public static int site(int cell) {
    return (int) TABLE[cell * WORDS + HOLDER_AND_SITE];
  }

  @ForceInline
  public static void close(int cell) {
    TABLE[cell * WORDS + STAMP] = 0;
  }

  public static void clear() {
    Arrays.fill(TABLE, 0);
  }
}
