package dev.holdup.scan.jvm;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.hooks.Hooks;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Lists the JVM's threads, virtual ones too, without stopping any. For one thread's use. */
public final class AllThreads {
  private static final @Nullable Class<?> VIRTUAL = jdkClass("java.lang.VirtualThread");

  private final ThreadGroup root = AgentThreads.root();
  private @Nullable Thread[] buffer = new Thread[256];

  /** The JDK's tree of thread containers, which is the only list of virtual threads. */
  private record Containers(Object root, Method threads, Method children) {
    /** Null on a Java that keeps them in another way. */
    static final @Nullable Containers TREE = find();

    private static @Nullable Containers find() {
      try {
        Class<?> container = Class.forName("jdk.internal.vm.ThreadContainer");
        return new Containers(
            Class.forName("jdk.internal.vm.ThreadContainers").getMethod("root").invoke(null),
            jdkMethod(container, Stream.class, "threads"),
            jdkMethod(container, Stream.class, "children"));
      } catch (ReflectiveOperationException | RuntimeException e) {
        return null;
      }
    }

    void visit(Object container, Consumer<Thread> action) throws ReflectiveOperationException {
      ((Stream<?>) threads.invoke(container))
          .forEach(
              thread -> {
                if (Hooks.isVirtual((Thread) thread)) {
                  action.accept((Thread) thread);
                }
              });
      for (Object child : ((Stream<?>) children.invoke(container)).toArray()) {
        visit(child, action);
      }
    }
  }

  static @Nullable Class<?> jdkClass(String name) {
    return Class.forName(Object.class.getModule(), name);
  }

  /** One of the JDK's internal methods, if it has exactly this signature. */
  static Method jdkMethod(Class<?> owner, Class<?> result, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    Method method = owner.getDeclaredMethod(name, parameters);
    if (method.getReturnType() != result) {
      throw new NoSuchMethodException(method.toString());
    }
    method.setAccessible(true);
    return method;
  }

  /** Whether this JVM has virtual threads, and they cannot be listed. */
  static boolean lacksVirtualList() {
    return VIRTUAL != null && Containers.TREE == null;
  }

  public static boolean isWaiting(Thread thread) {
    return isWaiting(ThreadInternals.state(thread));
  }

  public static boolean isWaiting(Thread.State state) {
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }

  public void forEach(Consumer<Thread> action) {
    forEachPlatform(action);
    forEachVirtual(action);
  }

  public void forEachPlatform(Consumer<Thread> action) {
    int count;
    while ((count = root.enumerate(buffer)) == buffer.length) {
      buffer = new Thread[buffer.length * 2];
    }
    try {
      for (int i = 0; i < count; i++) {
        Thread thread = buffer[i];
        if (thread != null) {
          action.accept(thread);
        }
      }
    } finally {
      Arrays.fill(buffer, 0, count, null);
    }
  }

  public static boolean mayHaveVirtual() {
    return VIRTUAL != null && !Unsafe.getUnsafe().shouldBeInitialized(VIRTUAL);
  }

  public void forEachVirtual(Consumer<Thread> action) {
    Containers tree = mayHaveVirtual() ? Containers.TREE : null;
    if (tree == null) {
      return;
    }
    try {
      tree.visit(tree.root, action);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot list virtual threads", e);
    }
  }

  public static boolean isInObjectWait(StackTraceElement[] frames) {
    return frames.length > 0 && frames[0].getClassName().equals(Object.class.getName());
  }
}
