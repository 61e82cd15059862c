package dev.holdup.state.site;

import dev.holdup.libraries.Application;
import dev.holdup.libraries.DeclaredMethods;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.known.Spring;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The frames of a stack that can name it, by their indexes.
 *
 * @param taker the first outside the JDK and the code that acts for its caller; failing that, the
 *     first outside the JDK. It holds what was taken, and so is the one whose code gives it back.
 * @param own the application's innermost, or {@link #NONE}
 * @param guarded if that one is a proxy's, the method that it stands for
 * @param endpoint the application's outermost, if it has any: see {@link
 *     #endpoint(StackTraceElement[])}
 */
record KeyFrames(
    int taker, int own, @Nullable StackTraceElement guarded, @Nullable StackTraceElement endpoint) {
  static final int NONE = -1;

  /** In place of the file of a method that has not been entered, or has returned. */
  private static final String PROXY = "in its proxy";

  /**
   * Methods that every caller passes through: a thread's or a task's entry, a lambda, a servlet
   * filter.
   */
  private static final List<String> PASSAGES =
      List.of("run", "call", "main", "doFilter", "doFilterInternal");

  /**
   * Finds them in a stack.
   *
   * @param async the {@code @Async} method that the stack's thread was running, if any
   */
  static KeyFrames of(StackTraceElement[] frames, @Nullable StackTraceElement async) {
    int first = DeclaredMethods.firstOutside(frames, 0);
    int taker = taker(frames, first);
    for (int i = first; i < frames.length; i++) {
      StackTraceElement frame = frames[i];
      String guarded = Application.guardedBy(frame);
      if (guarded != null) {
        return new KeyFrames(taker, i, method(guarded, frame.getMethodName()), endpoint(frames));
      } else if (async != null && Spring.runsAsyncMethod(frame)) {
        return new KeyFrames(taker, i, async, async);
      } else if (Application.contains(frame.getClassName())) {
        return new KeyFrames(taker, i, null, endpoint(frames));
      } else if (KnownLibraries.runsTests(frame.getClassName())) {
        break;
      }
    }
    return new KeyFrames(taker, NONE, null, null);
  }

  /** The application's outermost frame that is no mere passage, or else its innermost. */
  private static @Nullable StackTraceElement endpoint(StackTraceElement[] frames) {
    StackTraceElement passage = null;
    for (int i = frames.length - 1; i >= 0; i--) {
      String guarded = Application.guardedBy(frames[i]);
      String name = frames[i].getMethodName();
      if (guarded != null || Application.contains(frames[i].getClassName())) {
        passage = guarded != null ? method(guarded, name) : frames[i];
        if (!PASSAGES.contains(name) && !name.startsWith("lambda$")) {
          break;
        }
      }
    }
    return passage;
  }

  static StackTraceElement method(String className, String name) {
    return new StackTraceElement(className, name, PROXY, -1);
  }

  private static int taker(StackTraceElement[] frames, int first) {
    int fallback = NONE;
    int outermost = NONE;
    for (int i = first; i < frames.length; i++) {
      String type = frames[i].getClassName();
      if (KnownLibraries.runsTests(type) && outermost >= 0) {
        // A test in a library's own package.
        return outermost;
      }
      if (!KnownLibraries.actsForCaller(type)) {
        return i;
      }
      outermost = JdkCode.isClass(type) ? outermost : i;
      fallback = fallback < 0 ? outermost : fallback;
    }
    return Math.max(fallback, 0);
  }

  /** The application's frame, or the one that stands in for it. */
  int named() {
    return own == NONE ? taker : own;
  }

  int outermost() {
    return Math.max(own, taker);
  }
}
