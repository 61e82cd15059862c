package dev.holdup.scan.jvm;

import static dev.holdup.scan.jvm.AllThreads.jdkMethod;

import dev.holdup.scan.jvm.JvmMonitors.Blockage;
import dev.holdup.scan.jvm.JvmMonitors.Owned;
import dev.holdup.state.threads.MonitorId;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a thread's monitors from the JDK's internal {@code ThreadSnapshot}, which came with Java
 * 25. Any release may change that class, so it is used only if each method has the known signature
 * and a trial gives the right answer.
 */
final class ThreadSnapshots {
  private static final @Nullable ThreadSnapshots JDK = link();

  private final Method of;
  private final Method threadState;
  private final Method stackTrace;
  private final Method blockedOn;
  private final Method waitingOn;
  private final Method ownsMonitors;
  private final Method ownedMonitorsAt;

  private ThreadSnapshots(Class<?> type) throws NoSuchMethodException {
    of = jdkMethod(type, type, "of", Thread.class);
    threadState = jdkMethod(type, Thread.State.class, "threadState");
    stackTrace = jdkMethod(type, StackTraceElement[].class, "stackTrace");
    blockedOn = jdkMethod(type, Object.class, "blockedOn");
    waitingOn = jdkMethod(type, Object.class, "waitingOn");
    ownsMonitors = jdkMethod(type, boolean.class, "ownsMonitors");
    ownedMonitorsAt = jdkMethod(type, Stream.class, "ownedMonitorsAt", int.class);
  }

  private static @Nullable ThreadSnapshots link() {
    try {
      ThreadSnapshots linked = new ThreadSnapshots(Class.forName("jdk.internal.vm.ThreadSnapshot"));
      synchronized (linked) {
        Owned own = linked.monitorsOf(Thread.currentThread());
        return own.depths().containsKey(MonitorId.of(linked)) ? linked : null;
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return null;
    }
  }

  /** Whether this JVM's snapshots can be read. The other methods need that. */
  static boolean work() {
    return JDK != null;
  }

  static @Nullable Blockage blockage(Thread thread) {
    ThreadSnapshots jdk = Objects.requireNonNull(JDK);
    Object snapshot = call(jdk.of, null, thread);
    Object monitor =
        snapshot != null && call(jdk.threadState, snapshot) == Thread.State.BLOCKED
            ? call(jdk.blockedOn, snapshot)
            : null;
    return monitor == null ? null : new Blockage(MonitorId.of(monitor), -1, -1);
  }

  static @Nullable MonitorId waitedOn(Thread thread) {
    ThreadSnapshots jdk = Objects.requireNonNull(JDK);
    Object monitor = jdk.waitedOnIn(call(jdk.of, null, thread));
    return monitor == null ? null : MonitorId.of(monitor);
  }

  static Owned owned(Thread thread) {
    return Objects.requireNonNull(JDK).monitorsOf(thread);
  }

  /** The JDK throws if it is asked this about a thread that has woken. */
  private @Nullable Object waitedOnIn(@Nullable Object snapshot) {
    return snapshot != null
            && call(threadState, snapshot) instanceof Thread.State state
            && AllThreads.isWaiting(state)
        ? call(waitingOn, snapshot)
        : null;
  }

  private Owned monitorsOf(Thread thread) {
    Object snapshot = call(of, null, thread);
    if (snapshot == null
        || !(call(stackTrace, snapshot) instanceof StackTraceElement[] stack)
        || !Boolean.TRUE.equals(call(ownsMonitors, snapshot))) {
      return Owned.NOTHING;
    }
    // The monitor that a thread waits on is listed as if it held it (JDK-8361926).
    Object released = waitedOnIn(snapshot);
    if (released == null && AllThreads.isInObjectWait(stack)) {
      // Once the thread is notified, nothing says which of its monitors that is.
      return Owned.NOTHING;
    }
    Map<MonitorId, Integer> depths = new HashMap<>();
    for (int depth = 0; depth < stack.length; depth++) {
      if (call(ownedMonitorsAt, snapshot, depth) instanceof Stream<?> monitors) {
        for (Object monitor : monitors.toArray()) {
          if (monitor != null && monitor != released) {
            depths.put(MonitorId.of(monitor), depth);
          }
        }
      }
    }
    return new Owned(List.of(stack), depths);
  }

  private static @Nullable Object call(
      Method method, @Nullable Object snapshot, Object... arguments) {
    try {
      return method.invoke(snapshot, arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot read a thread's snapshot", e);
    }
  }
}
