package dev.holdup.instrument;

/**
 * Placeholders that advice calls for values of the hooked JDK method. They never run: {@link
 * Bindings} replaces each call with an expression.
 */
public final class Bound {
  /** The name of the call that stands for the method's own code. */
  public static final String BODY = "body";

  private Bound() {}

  /** The synchronizer of the lock or the condition. */
  public static native Object sync();

  /** One of the modes of the hooks. */
  public static native int mode();

  /** The method's count of permits, or one. */
  public static native int permits();

  /** Whether the method can give up, and so returns whether it acquired. */
  public static native boolean bounded();

  /** Whether the method can queue with these arguments. */
  public static native boolean mayQueue();

  /** Whether the method is about to throw because the thread is interrupted. */
  public static native boolean interrupted();

  /** Whether the synchronizer is fair, so that {@link #attempt} must not jump the queue. */
  public static native boolean fair();

  /** Whether another thread is queued ahead of the current one. */
  public static native boolean outOfTurn();

  /** Tries to acquire without waiting, and tells whether it did. */
  public static native boolean attempt();
}
