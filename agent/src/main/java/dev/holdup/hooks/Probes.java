package dev.holdup.hooks;

import jdk.internal.vm.annotation.ForceInline;
import org.jspecify.annotations.Nullable;

/**
 * The hooks inside the methods of pools and executors. A probe's number tells the agent which
 * library and which method it is in. Like site ids, the numbers are never reused after a detach.
 */
public final class Probes {
  /** Null while no agent is attached. */
  public static volatile @Nullable ProbeListener listener;

  /** The first number that no agent has issued. */
  public static volatile int nextProbe;

  private Probes() {}

  /** In the application's code, before a call that may borrow from a pool. */
  @ForceInline
  public static void borrowing(int site) {
    ProbeListener to = listener;
    try {
      if (to != null) {
        to.borrowing(site);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }

  /**
   * First in a method, or before a call inside it. Returns whether an attempt has begun, which the
   * method must then end.
   *
   * @param self null in a static method
   * @param more before a call, that call's first argument
   */
  @ForceInline
  public static boolean before(
      int probe, @Nullable Object self, @Nullable Object argument, @Nullable Object more) {
    ProbeListener to = listener;
    try {
      return to != null && to.before(probe, self, argument, more);
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
      return false;
    }
  }

  /**
   * Last in a method.
   *
   * @param result true for a method that returns nothing, or a number other than a long
   */
  @ForceInline
  public static void after(
      boolean wanted,
      int probe,
      @Nullable Object self,
      @Nullable Object argument,
      @Nullable Object result,
      @Nullable Throwable thrown) {
    ProbeListener to = listener;
    try {
      if (wanted && to != null) {
        to.after(probe, self, argument, result, thrown);
      }
    } catch (Throwable e) {
      Hooks.errors += e instanceof StackOverflowError ? 0 : 1;
    }
  }
}
