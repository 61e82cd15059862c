package dev.holdup.libraries.adapter;

import java.util.Map;

/**
 * The limits of a pool that has one for each key or route. A negative one means unlimited.
 *
 * @param total of all keys together
 * @param usual of a key that has none of its own
 * @param own by {@link #stored} hash
 */
public record KeyLimits(long total, long usual, Map<Integer, Long> own) {
  /** A hash from an entry of a {@code HashMap} or a {@code ConcurrentHashMap}, in one form. */
  public static int stored(long entryHash) {
    return (int) entryHash & Integer.MAX_VALUE;
  }

  /** The limit of the whole pool, or {@link Usage#UNLIMITED}. */
  public long ofAll() {
    return Usage.of(total, 0).limit();
  }

  /** The most that the key with this {@code hashCode} can have, or {@link Usage#UNLIMITED}. */
  public long of(int key) {
    long its = Usage.of(own.getOrDefault(stored(key ^ (key >>> 16)), usual), 0).limit();
    long all = ofAll();
    return its == Usage.UNLIMITED || (all != Usage.UNLIMITED && all < its) ? all : its;
  }
}
