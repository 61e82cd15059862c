package dev.holdup.base.thread;

import dev.holdup.hooks.Hooks;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.IdentityHashMap;
import java.util.Objects;

/**
 * The processor time of the agent's threads, in nanoseconds. Only the module {@code
 * java.management} can tell it. For one thread's use.
 */
public final class CpuTime {
  /** What the JVM answers where it does not measure. */
  public static final long UNKNOWN = -1;

  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("java.management").isPresent();

  /** Each live thread's time at the last reading. */
  private final IdentityHashMap<Thread, Long> before = new IdentityHashMap<>();

  public static long ofCurrentThread() {
    return of(Thread.currentThread());
  }

  public static long of(Thread thread) {
    return MANAGED ? ThreadBean.timeOf(thread) : UNKNOWN;
  }

  /**
   * Whether a thread is known to be in Java code or in the JVM, and so in no system call of its
   * own. It stops no thread.
   */
  public static boolean isOutsideNativeCode(Thread thread) {
    return MANAGED && ThreadBean.isOutsideNativeCode(thread);
  }

  /** What all the agent's threads have used since the last call, bar any that ended meanwhile. */
  public long takeUsed() {
    before.keySet().removeIf(thread -> !thread.isAlive());
    long used = 0;
    for (Thread thread : AgentThreads.live(false)) {
      long total = AgentThreads.owns(thread) ? of(thread) : UNKNOWN;
      if (total != UNKNOWN) {
        used += total - Objects.requireNonNullElse(before.put(thread, total), 0L);
      }
    }
    return used;
  }

  /** A separate class, so that a JVM without the management module never loads it. */
  private static final class ThreadBean {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static boolean isOutsideNativeCode(Thread thread) {
      ThreadInfo info = THREADS.getThreadInfo(Hooks.id(thread), 0);
      return info != null && !info.isInNative();
    }

    static long timeOf(Thread thread) {
      return THREADS.isThreadCpuTimeSupported()
          ? THREADS.getThreadCpuTime(Hooks.id(thread))
          : UNKNOWN;
    }
  }
}
