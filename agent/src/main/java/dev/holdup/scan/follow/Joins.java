package dev.holdup.scan.follow;

import dev.holdup.libraries.jdk.VirtualThreads;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.JvmMonitors;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.MonitorId;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Finds the thread that another has joined. One serves one pass. */
final class Joins {
  /** So many threads are put to the JVM in a pass. */
  private static final int MOST_QUESTIONS = 64;

  private final PlatformThreads platform;
  private final AllThreads threads;
  private final VirtualThreads virtual;
  private @Nullable IdentityHashMap<Object, Thread> byLatch;
  private int questions;

  Joins(PlatformThreads platform, AllThreads threads, VirtualThreads virtual) {
    this.platform = platform;
    this.threads = threads;
    this.virtual = virtual;
  }

  /** The virtual thread whose end this blocker stands for. */
  @Nullable Thread byBlocker(Object blocker) {
    if (platform.carriers.isEmpty()
        || !blocker.getClass().getName().startsWith(CountDownLatch.class.getName())) {
      return null;
    }
    if (byLatch == null) {
      IdentityHashMap<Object, Thread> all = new IdentityHashMap<>();
      threads.forEachVirtual(thread -> all.put(virtual.joinBlocker(thread), thread));
      byLatch = all;
    }
    return byLatch.get(blocker);
  }

  /** The thread on whose monitor this one waits. Only its stack shows whether that is a join. */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  @Nullable Thread byMonitor(Thread waiter) {
    MonitorId monitor =
        platform.joined.isEmpty() || questions++ >= MOST_QUESTIONS
            ? null
            : JvmMonitors.waitedOn(waiter);
    return platform.joined.stream()
        .filter(
            thread -> monitor != null && thread != waiter && MonitorId.of(thread).equals(monitor))
        .findFirst()
        .orElse(null);
  }

  static boolean isJoin(CallStack stack) {
    return Arrays.stream(stack.frames(), 0, stack.jdkFrames())
        .anyMatch(
            frame ->
                frame.getClassName().equals(Thread.class.getName())
                    && frame.getMethodName().equals("join"));
  }
}
