package dev.holdup.record.pools;

import dev.holdup.libraries.adapter.KeyLimits;
import dev.holdup.libraries.adapter.Usage;
import dev.holdup.record.limit.DemandMeter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pool's demand, as a whole and for each key or route. Until a second key is used, the whole
 * pool's meter is also the first key's. A key is known by its hash. The pool's monitor guards it.
 *
 * <p>Keys with the same {@code hashCode} therefore count as one.
 */
final class PoolDemand {
  private static final int MOST_KEYS = 128;

  final DemandMeter whole;

  private final Map<Integer, DemandMeter> keys = new HashMap<>();
  private boolean used;
  private int firstKey;

  PoolDemand(DemandMeter whole) {
    this.whole = whole;
  }

  /**
   * The meter that counts this key's callers besides {@link #whole}, if there is one. Ask for it
   * before the whole pool's meter hears of the caller.
   */
  @Nullable DemandMeter meter(int key) {
    if (keys.isEmpty()) {
      if (!used || key == firstKey) {
        used = true;
        firstKey = key;
        return null;
      }
      keys.put(firstKey, whole.splitOff(firstKey));
    }
    DemandMeter meter = keys.get(key);
    if (meter == null && (keys.size() < MOST_KEYS || dropOne())) {
      meter = whole.forKey(key);
      keys.put(key, meter);
    }
    return meter;
  }

  /**
   * Drops the meter with the least to lose. Returns false if each has callers that only it knows.
   */
  private boolean dropOne() {
    Integer spare = null;
    long least = Long.MAX_VALUE;
    for (Map.Entry<Integer, DemandMeter> key : keys.entrySet()) {
      long worth = key.getValue().worth();
      if (worth < least) {
        least = worth;
        spare = key.getKey();
      }
    }
    return spare != null && keys.remove(spare) != null;
  }

  void dequeued(int key) {
    whole.dequeued(1);
    DemandMeter meter = keys.isEmpty() ? null : keys.get(key);
    if (meter != null) {
      meter.dequeued(1);
    }
  }

  /** No key has more waiters than the whole pool. */
  void seeWaiting(long permits) {
    whole.seeWaiting(permits);
    keys.values().forEach(meter -> meter.seeWaiting(permits));
  }

  /**
   * The limit that {@link #whole} is measured against. It has none until a key is used, or the step
   * from the total to that key's limit would be taken for a resize.
   */
  long limitOfWhole(KeyLimits limits) {
    if (!used) {
      return Usage.UNLIMITED;
    }
    return keys.isEmpty() ? limits.of(firstKey) : limits.ofAll();
  }

  void reviewKeys(KeyLimits limits, long now) {
    keys.forEach((key, meter) -> meter.review(limits.of(key), now));
  }
}
