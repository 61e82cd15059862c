package dev.holdup.observe;

import dev.holdup.hooks.Hooks;
import dev.holdup.thread.AgentThreads;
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
  private @Nullable Containers containers;

  /** The JDK's tree of thread containers, which is the only list of virtual threads. */
  private record Containers(Object root, Method threads, Method children) {
    static Containers find() throws ReflectiveOperationException {
      Class<?> container = Class.forName("jdk.internal.vm.ThreadContainer");
      return new Containers(
          Class.forName("jdk.internal.vm.ThreadContainers").getMethod("root").invoke(null),
          container.getMethod("threads"),
          container.getMethod("children"));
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

  public static boolean isWaiting(Thread thread) {
    Thread.State state = thread.getState();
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

  static boolean mayHaveVirtual() {
    return VIRTUAL != null && !Unsafe.getUnsafe().shouldBeInitialized(VIRTUAL);
  }

  public void forEachVirtual(Consumer<Thread> action) {
    if (!mayHaveVirtual()) {
      return;
    }
    try {
      Containers tree = containers == null ? Containers.find() : containers;
      containers = tree;
      tree.visit(tree.root, action);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot list virtual threads", e);
    }
  }
}
