package dev.holdup.instrument;

/**
 * Stands, in advice, for expressions in the JDK's method. Nothing runs these: {@link Bindings}
 * writes the expression in place of each call.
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

  /** Whether the method can give up, and so returns whether it got in. */
  public static native boolean bounded();

  /** Whether the method can queue with these arguments. */
  public static native boolean patient();

  /** Whether the method is about to throw because the thread is interrupted. */
  public static native boolean interrupted();

  /** Whether the attempt would barge on a synchronizer that forbids it. */
  public static native boolean fair();

  /** Whether a fair synchronizer has a thread that comes before this one. */
  public static native boolean outOfTurn();

  /** Tries to acquire without waiting, and tells whether it did. */
  public static native boolean attempt();
}
