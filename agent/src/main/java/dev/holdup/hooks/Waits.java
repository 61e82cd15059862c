package dev.holdup.hooks;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK's locks and semaphores call around an attempt, or a wait on a condition. They call
 * these and not the recorder: a local variable in a parked frame would keep the agent's classes
 * loaded after a detach. {@link Recorder} describes each.
 */
public final class Waits {
  /** The woven first attempt succeeded. Zero makes the woven code skip the JDK's own. */
  public static final int TAKEN = 0;

  /** The JDK's code will return or throw at once. */
  public static final int IMMEDIATE = 1;

  /** The JDK's code will queue. */
  public static final int QUEUED = 2;

  private Waits() {}

  @DontInline
  public static void queueing(Object sync, int mode, int permits, boolean timed) {
    Recorder to = Hooks.recorder;
    if (to != null) {
      to.queueing(sync, mode, permits, timed);
    }
  }

  /** Last in every way to acquire. An attempt that is not bounded has no result. */
  @ForceInline
  public static void attempted(
      @Nullable Object sync,
      int mode,
      int permits,
      boolean bounded,
      int path,
      boolean result,
      @Nullable Throwable thrown) {
    if (sync == null) {
      return;
    }
    if (path == QUEUED || thrown != null || (bounded && !result)) {
      delayedOrFailed(sync, mode, permits, path, result || !bounded, thrown);
    } else if (mode == Hooks.PERMITS) {
      Permits.acquired(sync, permits);
    } else {
      Locks.locked(sync, mode, bounded);
    }
  }

  @DontInline
  private static void delayedOrFailed(
      Object sync, int mode, int permits, int path, boolean result, @Nullable Throwable thrown) {
    int outcome = result ? Hooks.ACQUIRED : path == QUEUED ? Hooks.TIMEOUT : Hooks.REJECTED;
    if (thrown != null) {
      outcome = thrown instanceof InterruptedException ? Hooks.INTERRUPTED : Hooks.FAILED;
    }
    Recorder to = Hooks.recorder;
    if (to != null && path == QUEUED) {
      to.dequeued(sync, mode, permits, outcome);
    } else if (to != null && outcome != Hooks.FAILED) {
      to.refused(sync, mode, permits, outcome);
    }
  }

  public static void awaiting(Object sync) {
    Recorder to = Hooks.recorder;
    if (to != null) {
      to.awaiting(sync);
    }
  }

  public static void awaited(Object sync) {
    Recorder to = Hooks.recorder;
    if (to != null) {
      to.awaited(sync);
    }
  }
}
