package dev.holdup.base.jdk;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Tells in one read that most keys are not in a bucket of a {@link WeakTable}. Objects past the
 * table's bound would otherwise pay a cache miss for each entry of a chain that cannot hold them.
 *
 * <p>A bucket's word has a bit for each key in its low half. Its high half counts the keys noted,
 * so that a clean-up which has missed one fails, and leaves a few bits too many.
 */
final class Sieve {
  private static final long BITS = 0xFFFF_FFFFL;

  private final AtomicLongArray words;
  private final int shift;

  Sieve(int buckets) {
    words = new AtomicLongArray(buckets);
    shift = Integer.numberOfTrailingZeros(buckets);
  }

  long bit(long key) {
    return 1L << ((key >>> shift) & (Integer.SIZE - 1));
  }

  private int bucket(long key) {
    return (int) key & ((1 << shift) - 1);
  }

  boolean mayHave(long key) {
    return (words.get(bucket(key)) & bit(key)) != 0;
  }

  /** Adds a key, whose entry must already be in its chain. */
  void note(long key) {
    long word;
    do {
      word = words.get(bucket(key));
    } while (!words.compareAndSet(bucket(key), word, (word + BITS + 1) | bit(key)));
  }

  /** A bucket's word. Read it before walking the chain, and pass it to {@link #keepOnly}. */
  long word(int bucket) {
    return words.get(bucket);
  }

  void keepOnly(int bucket, long word, long bits) {
    if ((word & BITS) != bits) {
      words.compareAndSet(bucket, word, (word & ~BITS) | bits);
    }
  }
}
