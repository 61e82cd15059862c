package dev.holdup.hooks;

import java.util.concurrent.locks.StampedLock;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The hooks around calls of a {@code StampedLock}. None is inside its methods: those may use the
 * reserved part of the stack, where a hook's overflow would be thrown once the lock is taken. Modes
 * are {@link Hooks#READ} and {@link Hooks#WRITE}.
 */
public final class Stamps {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long STATE = UNSAFE.objectFieldOffset(StampedLock.class, "state");
  private static final long OVERFLOW =
      UNSAFE.objectFieldOffset(StampedLock.class, "readerOverflow");

  // The low bits of the state, and of a stamp.
  private static final long READERS = 127;
  private static final long WRITER = 128;

  private static final int NO_MODE = -1;

  private Stamps() {}

  /** How often the lock is held in this mode. Zero for anything but a {@code StampedLock}. */
  @ForceInline
  public static int count(@Nullable Object lock, int mode) {
    if (!(lock instanceof StampedLock)) {
      return 0;
    }
    long state = UNSAFE.getLongVolatile(lock, STATE);
    if (mode == Hooks.WRITE) {
      return (state & WRITER) == 0 ? 0 : 1;
    }
    return (state & READERS) == 0 ? 0 : (int) (state & READERS) + UNSAFE.getInt(lock, OVERFLOW);
  }

  @ForceInline
  private static int mode(long stamp) {
    return (stamp & WRITER) != 0 ? Hooks.WRITE : (stamp & READERS) != 0 ? Hooks.READ : NO_MODE;
  }

  /**
   * Before a call that may wait for the lock.
   *
   * @param timeout {@code Long.MAX_VALUE} if the call has none
   */
  @ForceInline
  public static void locking(@Nullable Object lock, int mode, int site, long timeout) {
    ProbeListener to = Probes.listener;
    try {
      boolean taken =
          count(lock, Hooks.WRITE) > 0 || (mode == Hooks.WRITE && count(lock, Hooks.READ) > 0);
      if (taken && timeout > 0 && to != null && lock != null) {
        to.stampWanted(lock, mode, site, timeout != Long.MAX_VALUE);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** After a call that returns a stamp, or zero if it is refused. */
  @ForceInline
  public static void locked(long stamp, @Nullable Object lock, int mode, int site) {
    ProbeListener to = Probes.listener;
    try {
      if (to != null && lock instanceof StampedLock) {
        to.stampGiven(lock, mode, site, stamp != 0);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** Before a call that unlocks with this stamp. */
  @ForceInline
  public static void unlocking(@Nullable Object lock, long stamp) {
    unlocking(lock, mode(stamp));
  }

  /** Before a call that unlocks this mode, if the lock is held in it. */
  @ForceInline
  public static void unlocking(@Nullable Object lock, int mode) {
    ProbeListener to = Probes.listener;
    try {
      if (to != null && lock != null && mode != NO_MODE && count(lock, mode) > 0) {
        to.stampReturned(lock, mode);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** After a call that gives one stamp for another, or zero if it cannot. */
  @ForceInline
  public static void converted(long stamp, @Nullable Object lock, long old, int site) {
    ProbeListener to = Probes.listener;
    try {
      if (to != null && lock instanceof StampedLock && stamp != 0 && mode(stamp) != mode(old)) {
        if (mode(old) != NO_MODE) {
          to.stampReturned(lock, mode(old));
        }
        if (mode(stamp) != NO_MODE) {
          to.stampGiven(lock, mode(stamp), site, true);
        }
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }
}
