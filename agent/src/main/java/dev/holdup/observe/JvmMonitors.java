package dev.holdup.observe;

import dev.holdup.hooks.Hooks;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the JVM about the monitors whose holds are not recorded: hot ones, the JDK's own, and those
 * entered before an attach. Platform threads are known to {@code ThreadMXBean}, if its module is
 * there. Virtual threads are known only to Java 25's internal {@code ThreadSnapshot}.
 */
final class JvmMonitors {
  /**
   * What a thread is blocked on.
   *
   * @param owner the id of the platform thread that has the monitor, or -1
   * @param count how often the thread has been blocked, or -1
   */
  record Blockage(MonitorId monitor, long owner, long count) {}

  /** A thread's stack, and for each monitor that it holds the depth of the frame that entered. */
  record Owned(List<StackTraceElement> stack, Map<MonitorId, Integer> depths) {}

  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("java.management").isPresent();
  private static final @Nullable Class<?> SNAPSHOT =
      Runtime.version().feature() >= 25
          ? AllThreads.jdkClass("jdk.internal.vm.ThreadSnapshot")
          : null;

  private final Map<String, Method> snapshotMethods = new HashMap<>();

  static boolean seesVirtualThreads() {
    return SNAPSHOT != null;
  }

  /** Stops no thread but the one asked about, and that only if it is virtual. */
  @Nullable Blockage blockage(Thread thread) {
    Blockage managed = MANAGED && !AllThreads.isVirtual(thread) ? Managed.blockage(thread) : null;
    if (managed != null || SNAPSHOT == null || thread.getState() != Thread.State.BLOCKED) {
      return managed;
    }
    Object snapshot = call(null, "of", thread);
    Object monitor =
        snapshot != null && call(snapshot, "threadState") == Thread.State.BLOCKED
            ? call(snapshot, "blockedOn")
            : null;
    return monitor == null ? null : new Blockage(MonitorId.of(monitor), -1, -1);
  }

  /** May bring the JVM to a safepoint. */
  @Nullable Owned owned(Thread thread) {
    if (SNAPSHOT == null) {
      return MANAGED && !AllThreads.isVirtual(thread) ? Managed.owned(thread) : null;
    }
    Object snapshot = call(null, "of", thread);
    if (snapshot == null || !(call(snapshot, "stackTrace") instanceof StackTraceElement[] stack)) {
      return null;
    }
    Map<MonitorId, Integer> depths = new HashMap<>();
    int frames = Boolean.TRUE.equals(call(snapshot, "ownsMonitors")) ? stack.length : 0;
    for (int depth = 0; depth < frames; depth++) {
      if (call(snapshot, "ownedMonitorsAt", depth) instanceof Stream<?> monitors) {
        for (Object monitor : monitors.toArray()) {
          if (monitor != null) {
            depths.put(MonitorId.of(monitor), depth);
          }
        }
      }
    }
    return new Owned(List.of(stack), depths);
  }

  private @Nullable Object call(@Nullable Object snapshot, String name, Object... arguments) {
    if (snapshotMethods.isEmpty() && SNAPSHOT != null) {
      for (Method method : SNAPSHOT.getDeclaredMethods()) {
        method.setAccessible(true);
        snapshotMethods.put(method.getName(), method);
      }
    }
    try {
      Method method = snapshotMethods.get(name);
      return method == null ? null : method.invoke(snapshot, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read a thread's snapshot", e);
    }
  }

  /** Apart, so that a JVM without the management module never loads it. */
  private static final class Managed {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static @Nullable Blockage blockage(Thread thread) {
      ThreadInfo info = THREADS.getThreadInfo(Hooks.id(thread), 0);
      LockInfo lock =
          info == null || info.getThreadState() != Thread.State.BLOCKED ? null : info.getLockInfo();
      return lock == null
          ? null
          : new Blockage(id(lock), info.getLockOwnerId(), info.getBlockedCount());
    }

    static @Nullable Owned owned(Thread thread) {
      ThreadInfo info = THREADS.getThreadInfo(new long[] {Hooks.id(thread)}, true, false)[0];
      if (info == null) {
        return null;
      }
      Map<MonitorId, Integer> depths = new HashMap<>();
      for (MonitorInfo monitor : info.getLockedMonitors()) {
        depths.merge(id(monitor), monitor.getLockedStackDepth(), Math::max);
      }
      return new Owned(List.of(info.getStackTrace()), depths);
    }

    private static MonitorId id(LockInfo lock) {
      return new MonitorId(lock.getClassName(), lock.getIdentityHashCode());
    }
  }
}
