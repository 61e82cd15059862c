package dev.holdup.libraries.adapter;

import java.util.List;

/**
 * How much of a pool is in use.
 *
 * @param limit {@link #UNLIMITED} if it has none
 * @param exhausted how many of its keys have nothing left; one at most where it has no keys
 */
public record Usage(long limit, long used, long available, long exhausted) {
  public static final long UNLIMITED = -1;

  /** The usage of a pool without keys. A negative limit means unlimited. */
  public static Usage of(long limit, long used) {
    long out = Math.max(0, used);
    return limit < 0 || limit >= Integer.MAX_VALUE
        ? new Usage(UNLIMITED, out, 0, 0)
        : new Usage(limit, out, Math.max(0, limit - out), out >= limit ? 1 : 0);
  }

  /** The usage of a keyed pool. The keys' limits add up, to at most {@code total}. */
  public static Usage ofKeys(long total, List<Usage> keys) {
    long limit = 0;
    long used = 0;
    long available = 0;
    long exhausted = 0;
    for (Usage key : keys) {
      limit = limit == UNLIMITED || key.limit == UNLIMITED ? UNLIMITED : limit + key.limit;
      used += key.used;
      available += key.available;
      exhausted += key.exhausted;
    }
    Usage whole = of(total, used);
    if (whole.limit == UNLIMITED) {
      return new Usage(limit, used, available, exhausted);
    }
    return new Usage(
        limit == UNLIMITED ? total : Math.min(limit, total),
        used,
        limit == UNLIMITED ? whole.available : Math.min(available, whole.available),
        whole.exhausted > 0 ? keys.size() : exhausted);
  }
}
