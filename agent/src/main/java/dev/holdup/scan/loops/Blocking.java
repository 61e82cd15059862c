package dev.holdup.scan.loops;

import dev.holdup.base.clock.Clock;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.scan.graph.Activity;
import dev.holdup.state.site.CallStack;
import java.util.Arrays;
import java.util.Set;

/** What the stack of an event loop that stands still says of it. */
enum Blocking {
  /** It waits for events or for a processor, loads a class, or is at one of its own locks. */
  NONE(Long.MAX_VALUE),

  /**
   * It is in a file, or at a lock that a library takes for itself. Healthy loops pass through those
   * all day, and on a busy machine are often held up there for a moment.
   */
  IF_LONG(500 * Clock.MILLIS),

  ALWAYS(0);

  /** The ways to wait that a loop's own code has only when a handler asks it to. */
  private static final Set<Activity> ON_REQUEST =
      Set.of(Activity.OBJECT_WAIT, Activity.LATCH, Activity.FUTURE, Activity.LOOKUP);

  /** How long one standstill must be to count. */
  final long shortest;

  Blocking(long shortest) {
    this.shortest = shortest;
  }

  /**
   * Judges a stack.
   *
   * @param atMonitor whether the thread was blocked on a monitor, which no frame shows
   */
  static Blocking of(CallStack stack, boolean atMonitor, ExecutorAdapter loops) {
    StackTraceElement[] frames = stack.frames();
    int jdk = stack.jdkFrames();
    if (jdk == frames.length
        || stack.isInAgent()
        || Arrays.stream(frames).anyMatch(Blocking::loadsAClass)) {
      return NONE;
    }
    String caller = frames[jdk].getClassName();
    Activity activity = Activity.of(stack);
    if (loops.isEventLoopCode(caller)) {
      return ON_REQUEST.contains(activity) ? ALWAYS : NONE;
    } else if (activity == Activity.RUNNING) {
      return !atMonitor ? NONE : jdk == 0 && Application.contains(caller) ? ALWAYS : IF_LONG;
    } else if (isAtALock(stack)) {
      return Application.contains(caller) && locks(frames[jdk - 1]) ? ALWAYS : IF_LONG;
    }
    return activity == Activity.FILE ? IF_LONG : ALWAYS;
  }

  static boolean isAtALock(CallStack stack) {
    return Activity.of(stack) == Activity.PARKED
        && Arrays.stream(stack.frames(), 0, stack.jdkFrames()).anyMatch(Blocking::locks);
  }

  private static boolean locks(StackTraceElement frame) {
    return frame.getClassName().startsWith("java.util.concurrent.locks.")
        && !frame.getClassName().endsWith(".LockSupport");
  }

  private static boolean loadsAClass(StackTraceElement frame) {
    return frame.getMethodName().equals("loadClass")
        || frame.getClassName().equals("java.lang.ClassLoader");
  }
}
