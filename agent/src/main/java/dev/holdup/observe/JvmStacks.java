package dev.holdup.observe;

import dev.holdup.jdk.ThreadInternals;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Asks the JVM for other threads' stacks, with as few pauses as it allows. */
final class JvmStacks {
  /** From Java 19 on, taking a stack stops only its own thread. */
  static final boolean PAUSE = Runtime.version().feature() < 19;

  private JvmStacks() {}

  /** One stack for each thread, which is empty if the thread has ended. */
  static List<StackTraceElement[]> of(List<Thread> threads) {
    if (!PAUSE) {
      return threads.stream().map(ThreadInternals::stack).toList();
    }
    try {
      // What getAllStackTraces calls: one safepoint for any number of threads.
      Method dump = Thread.class.getDeclaredMethod("dumpThreads", Thread[].class);
      dump.setAccessible(true);
      Object stacks = dump.invoke(null, (Object) threads.toArray(Thread[]::new));
      return Arrays.stream((StackTraceElement[][]) stacks)
          .map(frames -> frames == null ? new StackTraceElement[0] : frames)
          .toList();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot take threads' stacks", e);
    }
  }
}
