package dev.holdup.base.thread;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.hooks.Hooks;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

/** Tells a thread that computes from one that reads a socket, which counts as running too. */
public final class JavaCode {
  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("java.management").isPresent();

  private JavaCode() {}

  /**
   * Whether the thread counts as running, and is not in native code. It stops no thread. Without
   * the module {@code java.management}, only the first is known.
   */
  public static boolean isRunBy(Thread thread) {
    return ThreadInternals.state(thread) == Thread.State.RUNNABLE
        && (!MANAGED || ThreadBean.isOutsideNativeCode(thread));
  }

  /** A separate class, so that a JVM without the management module never loads it. */
  private static final class ThreadBean {
    static boolean isOutsideNativeCode(Thread thread) {
      ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(Hooks.id(thread));
      return info != null && !info.isInNative() && !info.isSuspended();
    }
  }
}
