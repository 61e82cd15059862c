package dev.holdup.hooks;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;
import org.jspecify.annotations.Nullable;

/**
 * The hooks around {@code synchronized}, and the whole path of a hot monitor.
 *
 * <p>They pass a token through a local variable of the rewritten method. Zero means that nothing is
 * recorded. A positive token is the {@link Hooks#tick} at entry: while the clock still shows it,
 * the hold was short and there is nothing to do. A negative token means that the recorder has an
 * entry for this hold.
 */
public final class Monitors {
  /** Whether the watchdog has seen a blocked thread, whose wait a method's entry hook must end. */
  public static volatile boolean anyBlocked;

  private Monitors() {}

  /** Before {@code monitorenter}. */
  @ForceInline
  public static long entering(@Nullable Object monitor, int site) {
    int halvings = Hooks.HALVINGS[Hooks.index(site, false)];
    return Hooks.draw(halvings) ? enteringSampled(monitor, site, halvings) : Hooks.tick;
  }

  /** After {@code monitorenter}, with the token from {@link #entering}. Returns the next token. */
  @ForceInline
  public static long entered(Object monitor, int site, long token) {
    return token == Hooks.tick ? token : enteredSlowly(monitor, site, token);
  }

  /** First in a synchronized method. The monitor is null if the class file cannot name a class. */
  @ForceInline
  @SuppressWarnings("ShortCircuitBoolean") // One branch, and not two.
  public static long enteredMethod(@Nullable Object monitor, int site) {
    int halvings = Hooks.HALVINGS[Hooks.index(site, false)];
    boolean drawn = Hooks.draw(halvings);
    return drawn | anyBlocked ? enteredMethodSlowly(monitor, site, drawn, halvings) : Hooks.tick;
  }

  /** After {@code monitorexit}, and last on every way out of a synchronized method. */
  @ForceInline
  public static void exited(@Nullable Object monitor, int site, long token) {
    if (token != Hooks.tick) {
      exitedSlowly(monitor, site, token);
    }
  }

  @DontInline
  private static long enteringSampled(@Nullable Object monitor, int site, int halvings) {
    Recorder to = Hooks.recorder;
    try {
      return to == null ? 0 : to.entering(monitor, site, Hooks.weight(halvings));
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
      return 0;
    }
  }

  @DontInline
  private static long enteredSlowly(Object monitor, int site, long token) {
    Recorder to = Hooks.recorder;
    try {
      return to == null || token == 0 ? 0 : to.entered(monitor, site, token);
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
      return 0;
    }
  }

  @DontInline
  private static long enteredMethodSlowly(
      @Nullable Object monitor, int site, boolean drawn, int halvings) {
    Recorder to = Hooks.recorder;
    try {
      return to == null ? 0 : to.enteredMethod(monitor, site, drawn ? Hooks.weight(halvings) : 0);
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
      return 0;
    }
  }

  @DontInline
  private static void exitedSlowly(@Nullable Object monitor, int site, long token) {
    Recorder to = Hooks.recorder;
    try {
      if (to != null && token != 0) {
        to.exited(monitor, site, token);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /** Stands in for a call of {@code Object.wait(long)} where that is native and has no body. */
  @Hidden
  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  public static void timedWait(Object monitor, long millis) throws InterruptedException {
    try {
      waiting(monitor);
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
    try {
      monitor.wait(millis);
    } finally {
      try {
        waited(monitor);
      } catch (Throwable e) {
        Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
      }
    }
  }

  /**
   * See {@link Recorder#waiting}. A frame that is about to park calls this and not the recorder: a
   * local variable there would keep the agent's classes loaded after a detach.
   */
  public static void waiting(Object monitor) {
    Recorder to = Hooks.recorder;
    if (to != null) {
      to.waiting(monitor);
    }
  }

  /** See {@link Recorder#waited}. */
  public static void waited(Object monitor) {
    Recorder to = Hooks.recorder;
    if (to != null) {
      to.waited(monitor);
    }
  }
}
