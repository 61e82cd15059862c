package dev.holdup.state.threads;

import dev.holdup.base.model.Kind;
import org.jspecify.annotations.Nullable;

/** A wait for a monitor that no hook saw begin: a poll found its thread blocked. */
public final class PolledWait extends Wait {
  private static final Request SOME_MONITOR = new Request(null, Kind.MONITOR, 1, false);

  /** The time between the polls, which is how much earlier the wait may have begun. */
  public final long period;

  /** Written by the polling thread. */
  private long seenRunning;

  // Written by the watchdog.
  private @Nullable MonitorId monitor;
  private long blockedCount;
  private long askedAt;
  private boolean lasted;
  private long parts = 1;
  private boolean superseded;

  public PolledWait(long now, long period) {
    super(SOME_MONITOR, now);
    this.period = period;
  }

  /** When the thread was first seen running again, or zero. */
  public long seenRunning() {
    return seenRunning;
  }

  public void seenRunning(long time) {
    seenRunning = time;
  }

  /** The monitor as the JVM names it, once it has been asked. */
  public @Nullable MonitorId monitor() {
    return monitor;
  }

  /** The JVM's count of the thread's waits, which tells this one from the next; or -1. */
  public long blockedCount() {
    return blockedCount;
  }

  /** When the JVM was last asked about this wait, or zero. */
  public long askedAt() {
    return askedAt;
  }

  public void askedAt(long time) {
    askedAt = time;
  }

  public void identify(MonitorId jvmName, long jvmCount) {
    lasted = monitor != null;
    monitor = jvmName;
    blockedCount = jvmCount;
  }

  /** Whether the thread has gone on to another wait, with no poll between the two. */
  public boolean isSuperseded() {
    return superseded;
  }

  /** The JVM's count of the thread's waits has moved on to this. */
  public void supersede(long jvmCount) {
    superseded = true;
    parts = lasted ? 1 : Math.max(1, jvmCount - blockedCount);
  }

  /** How many short waits this one really was. One if it was the same from one look to the next. */
  public long parts() {
    return parts;
  }
}
