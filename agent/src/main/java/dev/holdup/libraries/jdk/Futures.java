package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.Fields.UNSAFE;

import dev.holdup.libraries.Fields;
import dev.holdup.libraries.adapter.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's futures, to get from a task to the threads that wait for it. For one thread. */
public final class Futures {

  private static final String STAGE = "java.util.concurrent.CompletableFuture$";
  private static final List<Class<?>> TASK_TYPES =
      List.of(Runnable.class, RunnableFuture.class, Callable.class);
  private static final int DEEPEST_WRAPPER = 4;
  private static final int MOST_STAGES = 10_000;

  /**
   * Receives what waiters park on: a {@code FutureTask}, a {@code ForkJoinTask}, or a {@link
   * #isSignaller signaller}.
   */
  public interface BlockerVisitor {
    /**
     * Receives one blocker.
     *
     * @param needed false if a timeout or another task could also end the wait
     */
    void blocker(Object blocker, boolean needed);
  }

  private record PendingFuture(Object future, boolean needed) {}

  private final Member runner = new Member("runner");
  private final Member stack = new Member("stack");
  private final Member next = new Member("next");
  private final Member dep = new Member("dep");
  private final Member base = new Member("base");
  private final Member fn = new Member("fn");
  private final Map<Class<?>, List<Long>> wrappedAt = new WeakHashMap<>();

  /** Whether it is what a thread parks on while it waits for a {@code CompletableFuture}. */
  public static boolean isSignaller(@Nullable Object blocker) {
    return blocker != null && blocker.getClass().getName().equals(STAGE + "Signaller");
  }

  /** The thread that is running the task, or null. */
  public @Nullable Thread runner(FutureTask<?> task) {
    return (Thread) runner.orNull(task);
  }

  /** Finds the waiters of a task that is queued, whatever it has been wrapped in. */
  public void ofTask(Object task, BlockerVisitor visitor) {
    ofTask(task, DEEPEST_WRAPPER, visitor);
  }

  private void ofTask(@Nullable Object task, int depth, BlockerVisitor visitor) {
    if (task == null || depth < 0) {
      return;
    }
    if (task instanceof FutureTask || task instanceof ForkJoinTask) {
      visitor.blocker(task, true);
    }
    Object future = isStage(task, "") ? dep.ifPresent(task) : null;
    if (future != null) {
      ofFuture(future, visitor);
    } else {
      for (long offset : wrappedAt.computeIfAbsent(task.getClass(), Futures::taskFields)) {
        ofTask(UNSAFE.getReference(task, offset), depth - 1, visitor);
      }
    }
  }

  /**
   * The offsets of the fields that may hold a wrapped task. A field of a narrower type is more
   * likely something that the task works on.
   */
  private static List<Long> taskFields(Class<?> type) {
    return Fields.references(type).stream()
        .filter(field -> TASK_TYPES.contains(field.getType()))
        .map(UNSAFE::objectFieldOffset)
        .toList();
  }

  /** Finds the waiters of a {@code CompletableFuture}, and of the stages that depend on it. */
  public void ofFuture(Object future, BlockerVisitor visitor) {
    Deque<PendingFuture> queue = new ArrayDeque<>(List.of(new PendingFuture(future, true)));
    for (int left = MOST_STAGES; left > 0 && !queue.isEmpty(); ) {
      PendingFuture pending = queue.remove();
      List<Object> stages = new ArrayList<>();
      for (Object stage = stack.orNull(pending.future);
          stage != null && left-- > 0;
          stage = next.orNull(stage)) {
        stages.add(Objects.requireNonNullElse(base.ifPresent(stage), stage));
      }
      boolean needed = pending.needed && stages.stream().noneMatch(this::isTimeout);
      for (Object stage : stages) {
        Object dependent = dep.ifPresent(stage);
        if (isSignaller(stage)) {
          visitor.blocker(stage, needed);
        } else if (dependent != null) {
          queue.add(
              new PendingFuture(
                  dependent, needed && !isStage(stage, "Or") && !isStage(stage, "Any")));
        }
      }
    }
  }

  /** {@code orTimeout} and {@code completeOnTimeout} leave a stage that cancels their timer. */
  private boolean isTimeout(Object stage) {
    Object action = fn.ifPresent(stage);
    return action != null && isStage(action, "Canceller");
  }

  private static boolean isStage(Object object, String nameStart) {
    String name = object.getClass().getName();
    return name.startsWith(STAGE) && name.startsWith(nameStart, STAGE.length());
  }
}
