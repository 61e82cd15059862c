package dev.holdup.scan.jvm;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.hooks.Hooks;
import dev.holdup.state.threads.MonitorId;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Asks the JVM about the monitors whose holds are not recorded: hot ones, the JDK's own, and those
 * entered before an attach. Platform threads are known to {@code ThreadMXBean}, if its module is
 * there. Virtual threads are known only to {@link ThreadSnapshots}.
 */
public final class JvmMonitors {
  /**
   * What a thread is blocked on.
   *
   * @param owner the id of the platform thread that has the monitor, or -1
   * @param count how often the thread has been blocked, or -1
   */
  public record Blockage(MonitorId monitor, long owner, long count) {}

  /** A thread's stack, and for each monitor that it holds the depth of the frame that entered. */
  public record Owned(List<StackTraceElement> stack, Map<MonitorId, Integer> depths) {
    public static final Owned NOTHING = new Owned(List.of(), Map.of());

    public int inTopFrame() {
      return (int) depths.values().stream().filter(depth -> depth == 0).count();
    }
  }

  private static final boolean MANAGED =
      ModuleLayer.boot().findModule("java.management").isPresent();
  private static final boolean HAS_SNAPSHOTS = Runtime.version().feature() >= 25;

  private static volatile boolean prepared;

  private JvmMonitors() {}

  public static boolean seesVirtualThreads() {
    return HAS_SNAPSHOTS && ThreadSnapshots.work();
  }

  /** Whether {@link #owned} stops the whole JVM, and not only the threads that it asks about. */
  static boolean ownedPauses() {
    return !seesVirtualThreads() && MANAGED;
  }

  /**
   * Stops no thread but the one asked about, and that only if it is virtual. The JVM goes through
   * all platform threads to find the owner, which takes 30 µs with 5,000 of them.
   */
  public static @Nullable Blockage blockage(Thread thread) {
    Blockage managed = MANAGED && !Hooks.isVirtual(thread) ? Managed.blockage(thread) : null;
    return managed != null
            || !seesVirtualThreads()
            || ThreadInternals.state(thread) != Thread.State.BLOCKED
        ? managed
        : ThreadSnapshots.blockage(thread);
  }

  /**
   * The monitor on which a thread is in {@code Object.wait}. It costs what {@link #blockage} does.
   */
  public static @Nullable MonitorId waitedOn(Thread thread) {
    if (MANAGED && !Hooks.isVirtual(thread)) {
      return Managed.waitedOn(thread);
    }
    return seesVirtualThreads() ? ThreadSnapshots.waitedOn(thread) : null;
  }

  /** Whether this JVM should tell of virtual threads' monitors, and does not in the known way. */
  static boolean lacksSnapshots() {
    return HAS_SNAPSHOTS && !seesVirtualThreads();
  }

  /** Loads what the questions need, which takes longer than the clock's thread can be away. */
  public static void prepare() {
    if (MANAGED) {
      Unsafe.getUnsafe().ensureClassInitialized(Managed.class);
    }
    prepared = true;
  }

  /** How many platform threads have ever started; negative if the JVM does not say, or not yet. */
  static long threadsStarted() {
    return MANAGED && prepared ? Managed.THREADS.getTotalStartedThreadCount() : -1;
  }

  /** One answer for each thread. */
  public static List<Owned> owned(List<Thread> threads) {
    if (seesVirtualThreads()) {
      return threads.stream().map(ThreadSnapshots::owned).toList();
    }
    return MANAGED ? Managed.owned(threads) : Collections.nCopies(threads.size(), Owned.NOTHING);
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

    static @Nullable MonitorId waitedOn(Thread thread) {
      ThreadInfo info = THREADS.getThreadInfo(Hooks.id(thread), 0);
      LockInfo lock =
          info != null && AllThreads.isWaiting(info.getThreadState()) ? info.getLockInfo() : null;
      return lock == null ? null : id(lock);
    }

    static List<Owned> owned(List<Thread> threads) {
      long[] ids = threads.stream().mapToLong(Hooks::id).toArray();
      return Arrays.stream(THREADS.getThreadInfo(ids, true, false)).map(Managed::owned).toList();
    }

    private static Owned owned(@Nullable ThreadInfo info) {
      if (info == null) {
        return Owned.NOTHING;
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
