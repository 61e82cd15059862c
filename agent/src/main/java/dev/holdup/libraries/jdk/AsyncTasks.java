package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.adapter.Probe.Purpose.RUN_TASK;

import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Member;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which thread runs the task of which {@code CompletableFuture}. Such a task forgets its future as
 * it begins, and the future never knows its thread, so only a hook can tell.
 */
public final class AsyncTasks extends Adapter {
  private static final String FUTURE = "java.util.concurrent.CompletableFuture";
  private static final int SLOTS = 4096;

  /** Puts threads with neighbouring ids into different cache lines. */
  private static final int STRIDE = 17;

  /**
   * A task that has begun.
   *
   * @param outer the task that the same thread was already running, if any
   */
  public record Running(Thread thread, Object future, @Nullable Running outer) {}

  private final Member dep = new Member("dep");

  /** Indexed by thread id. A collision can lose a task, but never gives it the wrong thread. */
  private final @Nullable Running[] slots = new Running[SLOTS];

  public AsyncTasks() {
    super(
        "CompletableFuture",
        Kind.EXECUTOR,
        List.of(),
        RUN_TASK.in(FUTURE + "$AsyncSupply", "run"),
        RUN_TASK.in(FUTURE + "$AsyncRun", "run"),
        RUN_TASK.in(FUTURE + "$Completion", "run", "exec"));
  }

  /** Whether this frame runs the task of a {@code CompletableFuture}. */
  public static boolean runsIn(StackTraceElement frame) {
    return frame.getClassName().startsWith(FUTURE + "$Async")
        || frame.getClassName().equals(FUTURE + "$Completion");
  }

  /** The current thread begins a task. Returns whether it must call {@link #finish}. */
  public boolean begin(Object task) {
    Object future = dep.ifPresent(task);
    if (future != null) {
      Thread thread = Thread.currentThread();
      slots[slot(thread)] = new Running(thread, future, of(thread));
    }
    return future != null;
  }

  public void finish() {
    Thread thread = Thread.currentThread();
    Running own = of(thread);
    if (own != null) {
      slots[slot(thread)] = own.outer;
    }
  }

  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  public @Nullable Running of(Thread thread) {
    Running running = slots[slot(thread)];
    return running != null && running.thread == thread ? running : null;
  }

  private static int slot(Thread thread) {
    return (int) (Hooks.id(thread) * STRIDE) & (SLOTS - 1);
  }

  public void forEach(Consumer<Running> action) {
    for (Running innermost : slots) {
      for (Running one = innermost; one != null; one = one.outer) {
        action.accept(one);
      }
    }
  }
}
