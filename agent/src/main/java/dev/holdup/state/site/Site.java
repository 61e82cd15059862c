package dev.holdup.state.site;

import org.jspecify.annotations.Nullable;

/**
 * One instruction or synchronized method that locks. It holds text only, so it keeps no class
 * alive.
 *
 * @param lock the lock's name as this place would give it: a field, a class, or the method
 * @param field whether that name is a field's
 * @param className as {@code Class.getName()} gives it
 * @param methodName as the class file has it, such as {@code lambda$call$0} or {@code <init>}
 * @param function {@code Class.method}, with a lambda or an anonymous class named after the method
 *     that encloses it
 * @param line -1 if unknown
 * @param bci the instruction's index in the original method
 * @param permits for {@link Operation#CREATE}, the constructor's argument if it is a constant
 */
public record Site(
    Operation operation,
    String lock,
    boolean field,
    String className,
    String methodName,
    String descriptor,
    String function,
    @Nullable String file,
    int line,
    int bci,
    Resize resize,
    @Nullable Integer permits) {

  /** The bytecode index of a site that was made up, and not seen in a class file. */
  static final int UNSEEN = -2;

  /**
   * Stands for the monitors of a class that has not been read.
   *
   * @param lock the name under which the class locks itself, or empty
   */
  public static Site ofUnread(String className, String lock) {
    return new Site(
        Operation.METHOD,
        lock,
        false,
        className,
        "",
        "",
        className,
        null,
        -1,
        UNSEEN,
        Resize.NEVER,
        null);
  }

  Site named(String other) {
    return new Site(
        operation,
        other,
        false,
        className,
        methodName,
        descriptor,
        function,
        file,
        line,
        bci,
        resize,
        permits);
  }

  /** What happens at a site. */
  public enum Operation {
    BLOCK,
    METHOD,
    LOCK,
    UNLOCK,
    CREATE,
    ACQUIRE,
    RELEASE,
    /** A call that may borrow from a pool. */
    BORROW,
    /** Any call of a {@code StampedLock}. */
    STAMP
  }

  /** Whether the permits taken or returned at a site change the semaphore's limit, or refill it. */
  public enum Resize {
    NEVER,
    /**
     * The code around this release also shrinks the semaphore: its method calls {@code
     * reducePermits}, or it is a {@code release(n)} in a subclass that does, outside an override of
     * {@code release}. A release of as many permits as an open acquisition has is still taken for
     * its return, and the limit follows later if it was not.
     */
    UNLESS_RETURNING,
    ALWAYS,
    /** This release makes up what is missing, or follows a {@code drainPermits()}. */
    TOPS_UP,
    /** This release follows a test of {@code availablePermits()}. */
    UNLESS_FULL;

    public boolean mayChangeLimit() {
      return this == UNLESS_RETURNING || this == ALWAYS;
    }

    public boolean mayRefill() {
      return this == TOPS_UP || this == UNLESS_FULL;
    }
  }
}
