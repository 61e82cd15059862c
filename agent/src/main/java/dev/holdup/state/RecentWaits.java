package dev.holdup.state;

/**
 * A thread's last few stays in {@code Object.wait} or {@code Condition.await}. An unrecorded hold
 * is only a stamp in a local variable, so this is all that can tell how much of the time since then
 * the lock was really held. Locks are known by their identity hashes.
 */
public final class RecentWaits {
  private static final int KEPT = 8;

  private final int[] locks = new int[KEPT];
  private final long[] starts = new long[KEPT];
  private final long[] ends = new long[KEPT];
  private int latest;

  // The last long hold that was recorded, which an outer entry of the same monitor encloses.
  private int recordedLock;
  private long recordedStamp;
  private long recordedNanos;

  public void begin(int lock, long now) {
    latest = (latest + 1) % KEPT;
    locks[latest] = lock;
    starts[latest] = now;
    ends[latest] = now;
  }

  public void end(long now) {
    ends[latest] = now;
  }

  /** How long the lock was really held since then. Time that is not remembered is left out. */
  public long held(int lock, long since, long now) {
    long oldest = starts[(latest + 1) % KEPT];
    long from = Math.max(since, oldest);
    long held = now - from;
    for (int i = 0; i < KEPT; i++) {
      if (locks[i] == lock && ends[i] > from) {
        held -= ends[i] - Math.max(starts[i], from);
      }
    }
    return held;
  }

  /** Notes a long hold, and returns the part of it that a re-entry has recorded already. */
  public long record(int lock, long stamp, long nanos) {
    boolean encloses = lock == recordedLock && stamp <= recordedStamp;
    long already = encloses ? recordedNanos : 0;
    recordedLock = lock;
    recordedStamp = stamp;
    recordedNanos = nanos;
    return already;
  }
}
