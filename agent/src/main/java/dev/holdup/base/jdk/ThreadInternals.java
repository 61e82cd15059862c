package dev.holdup.base.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * A thread's state and stack as the JDK gives them. An application's subclass of {@code Thread} can
 * override both getters, with code that blocks, throws or answers something else.
 */
public final class ThreadInternals {
  private ThreadInternals() {}

  public static Thread.State state(Thread thread) {
    return isTrusted(thread) ? thread.getState() : Inherited.state(thread);
  }

  /** Empty if the thread has ended. */
  public static StackTraceElement[] stack(Thread thread) {
    return isTrusted(thread) ? thread.getStackTrace() : Inherited.stack(thread);
  }

  /** Whether its class is the JDK's, as every virtual thread's is, or the agent's. */
  @SuppressWarnings("ReferenceEquality") // A loader's equals is the application's code.
  private static boolean isTrusted(Thread thread) {
    ClassLoader loader = thread.getClass().getClassLoader();
    return loader == null || loader == ThreadInternals.class.getClassLoader();
  }

  /**
   * Calls the getters as {@code super} would. A separate class, so that only a subclass pays to
   * link them.
   */
  private static final class Inherited {
    private static final MethodHandle STATE = find("getState", Thread.State.class);
    private static final MethodHandle STACK = find("getStackTrace", StackTraceElement[].class);

    private static MethodHandle find(String name, Class<?> result) {
      try {
        return MethodHandles.privateLookupIn(Thread.class, MethodHandles.lookup())
            .findSpecial(Thread.class, name, MethodType.methodType(result), Thread.class);
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("cannot call Thread." + name, e);
      }
    }

    static Thread.State state(Thread thread) {
      try {
        return (Thread.State) STATE.invokeExact(thread);
      } catch (Throwable e) {
        throw unchecked(e);
      }
    }

    static StackTraceElement[] stack(Thread thread) {
      try {
        return (StackTraceElement[]) STACK.invokeExact(thread);
      } catch (Throwable e) {
        throw unchecked(e);
      }
    }

    private static Error unchecked(Throwable thrown) {
      return thrown instanceof Error error
          ? error
          : new LinkageError("cannot read a thread", thrown);
    }
  }
}
