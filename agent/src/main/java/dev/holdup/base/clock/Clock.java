package dev.holdup.base.clock;

import dev.holdup.hooks.Hooks;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.LongSupplier;

/**
 * The precise clock and the coarse one, both in nanoseconds from a common origin.
 *
 * <p>A stamp is the time of a tick, with the tick's place in a ring in its low bits. The ring gives
 * the time of the following tick, so what began under a stamp is known to have begun before that,
 * however late the tick came. Durations are reckoned from there, and a pause of the clock's thread
 * cannot make a short hold look long.
 */
public final class Clock {
  public static final long MILLIS = 1_000_000;
  public static final long SECONDS = 1000 * MILLIS;

  /** The longest period at which the clock is asked to tick. */
  public static final long LONGEST = 25 * MILLIS;

  /** An event that is at least this old at its first tick is always recorded, and not sampled. */
  public static final long LONG = 10 * MILLIS;

  /** A tick that is this late means that the whole JVM stood still. */
  private static final long STANDSTILL = 250 * MILLIS;

  private static final int MOST_PAUSES = 256;
  private static final int RING = 1023;

  private final LongSupplier nanos;
  private final long origin;
  private final long[] ring = new long[RING + 1];
  private int index;

  /** The start and the end of each pause, oldest first. */
  private volatile long[] pauses = {};

  private volatile long lastTick;

  public Clock(LongSupplier nanos) {
    this.nanos = nanos;
    this.origin = nanos.getAsLong() - SECONDS;
    lastTick = now();
    advance();
  }

  /** Always positive, so that zero can mean never. */
  public long now() {
    return nanos.getAsLong() - origin;
  }

  /** Moves the coarse clock. One thread calls this. */
  public void advance() {
    long now = now();
    if (now - lastTick > STANDSTILL) {
      long[] known = pauses;
      long[] more =
          Arrays.copyOfRange(known, known.length < 2 * MOST_PAUSES ? 0 : 2, known.length + 2);
      more[more.length - 2] = lastTick + LONGEST;
      more[more.length - 1] = now;
      pauses = more;
    }
    lastTick = now;
    index = (index + 1) & RING;
    long stamp = (now & ~RING) | index;
    ring[index] = stamp;
    Hooks.tick = stamp;
  }

  /** The time from {@code since} to {@code now}, less any in which the whole JVM stood still. */
  public long age(long since, long now) {
    // Just after a pause, another thread may ask before the clock's own has noticed.
    long end = Math.min(now, lastTick + STANDSTILL);
    long age = end - since;
    long[] known = pauses;
    for (int i = known.length - 2; i >= 0 && known[i + 1] > since; i -= 2) {
      age -= Math.max(0, Math.min(known[i + 1], end) - Math.max(known[i], since));
    }
    return Math.max(0, age);
  }

  /** The stamp that the coarse clock showed at this time, or zero if that is too long ago. */
  public long stampAt(long time) {
    int latest = (int) Hooks.tick & RING;
    for (int back = 0; back <= RING; back++) {
      long stamp = ring[(latest - back) & RING];
      if (stamp <= time) {
        return stamp;
      }
    }
    return 0;
  }

  /** How long something that began under this stamp has lasted at least. */
  public long atLeast(long stamp, long now) {
    long next = next(stamp);
    return next == 0 ? 0 : now - next;
  }

  /** The time from this stamp to the next, leaving out any lateness. */
  public long period(long stamp) {
    long next = next(stamp);
    return next == 0 ? 0 : Math.min(next - stamp, LONGEST);
  }

  /** The best guess of when something began under this stamp. */
  public long began(long stamp, long now) {
    return now - atLeast(stamp, now) - period(stamp) / 2;
  }

  private long next(long stamp) {
    if (ring[(int) stamp & RING] != stamp) {
      return stamp + LONGEST / 2;
    }
    long next = ring[((int) stamp + 1) & RING];
    return next > stamp ? next : 0;
  }

  /** Converts to wall-clock time, using the current offset in case the wall clock has been set. */
  public long epochNanos(long time) {
    Instant wall = Instant.now();
    return wall.getEpochSecond() * SECONDS + wall.getNano() - (now() - time);
  }

  /** The same, to the millisecond. */
  public Instant instant(long time) {
    return Instant.ofEpochMilli(epochNanos(time) / MILLIS);
  }
}
