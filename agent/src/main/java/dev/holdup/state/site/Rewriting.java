package dev.holdup.state.site;

import java.util.Map;
import java.util.Set;

/** Puts hooks into the code of locks that cannot leak, and takes them out again. */
public interface Rewriting {
  /**
   * Asks for a change, and returns at once.
   *
   * @param hooked whether a lock's sites should have hooks, by the name that they give it. The
   *     sites of all other locks go back to how they were at the start
   */
  void change(Map<String, Boolean> hooked);

  /** Tells it what the threads are running, before a change that takes hooks out. */
  default void running(Set<StackTraceElement> frames) {}
}
