package dev.holdup.state.site;

import org.jspecify.annotations.Nullable;

/** Finds the sites of code that was not rewritten to announce them, by reading its class file. */
public interface SiteFinder {
  /** Registers the sites of a class that is {@link Hooking#UNREAD}. */
  default void scanUnread(String className) {}

  /** Registers the sites of one of the JDK's classes. Does nothing if it cannot be read. */
  void scanJdkClass(String className);

  /**
   * The {@link Site.Operation#CREATE} site at which a method constructs this subclass of {@code
   * Semaphore}, or null if the class file cannot be read or shows none.
   */
  @Nullable Site creation(Class<?> creator, String methodName, int line, Class<?> created);

  /**
   * Names the object that a frame has made or used by calling another: after the field that it goes
   * to or comes from, and else after the frame's method. Null if the class file cannot be read.
   */
  @Nullable String name(
      Class<?> caller, StackTraceElement frame, StackTraceElement callee, boolean made);

  /** Whether a running method of this class is going to give back what it has taken. */
  default Cleanup cleanup(Class<?> type, Cleanup.Question question) {
    return Cleanup.UNKNOWN;
  }
}
