package dev.holdup.libraries.jdk;

import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads an executor's queue from its fields. Most queues lock to say their size, and the
 * application can hold that lock or override the method.
 */
public final class TaskQueues {
  private static final @Nullable Class<?> SCHEDULED =
      Class.forName(
          Object.class.getModule(),
          "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue");
  private static final String SCHEDULED_TASK =
      "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask";
  private static final String JETTY = "org.eclipse.jetty.util.BlockingArrayQueue";
  private static final int MOST_LISTED = 10_000;

  private final Member count = new Member("count", "size", "_size");
  private final Member capacity = new Member("capacity");
  private final Member heap = new Member("queue");
  private final Member time = new Member("time");
  private final QueueSearch search = new QueueSearch();

  /** Whether a task is due. Cheap enough for the clock's thread: false if it needs a search. */
  public boolean hasDue(Object queue) {
    if (isScheduled(queue)) {
      return isDue(heap.as(Object[].class, queue)[0], System.nanoTime());
    }
    return isPlain(queue) && count.number(queue) > 0;
  }

  /**
   * How many tasks are due. A queue of an unknown class is searched only if no thread is idle. If
   * it is too long to search, the result is a lower bound, unless it or one of its collections has
   * a field {@code count} or {@code size}.
   */
  public long due(Object queue, long idle) {
    if (isScheduled(queue)) {
      return scheduled(heap.as(Object[].class, queue), 0, System.nanoTime(), task -> {});
    } else if (isPlain(queue)) {
      return count.number(queue);
    } else if (idle > 0 || hasNoneKnownToBeDue(queue)) {
      return 0;
    } else if (queue.getClass() == LinkedTransferQueue.class) {
      // It takes no lock, and counts past the bound of a search.
      return ((LinkedTransferQueue<?>) queue).size();
    }
    QueueSearch.QueueContents found = search.in(queue);
    long tasks = found.tasks().size();
    if (found.whole()) {
      // A ring buffer may still refer to tasks that have left it.
      return count.isNumberIn(queue) ? Math.max(0, Math.min(tasks, count.number(queue))) : tasks;
    }
    return found.collections().stream()
        .filter(count::isNumberIn)
        .mapToLong(count::number)
        .reduce(tasks, Math::max);
  }

  /** The tasks that are due, up to a bound. */
  public List<Object> tasks(Object queue) {
    if (!isScheduled(queue)) {
      return hasNoneKnownToBeDue(queue) ? List.of() : search.in(queue).tasks();
    }
    List<Object> tasks = new ArrayList<>();
    scheduled(
        heap.as(Object[].class, queue),
        0,
        System.nanoTime(),
        task -> {
          if (tasks.size() < MOST_LISTED) {
            tasks.add(task);
          }
        });
    return tasks;
  }

  private static boolean hasNoneKnownToBeDue(Object queue) {
    return queue instanceof SynchronousQueue || queue instanceof DelayQueue;
  }

  /** Whether it is built on one of the queues whose field is known to be their size. */
  private static boolean isPlain(Object queue) {
    return queue instanceof LinkedBlockingQueue
        || queue instanceof ArrayBlockingQueue
        || queue instanceof LinkedBlockingDeque
        || queue instanceof PriorityBlockingQueue
        || Adapter.isA(queue.getClass(), JETTY);
  }

  private static boolean isScheduled(Object queue) {
    return queue.getClass() == SCHEDULED;
  }

  /** Visits and counts the due tasks of a heap, in which no task is due before its parent. */
  private long scheduled(Object[] tasks, int index, long now, Consumer<Object> action) {
    Object task = index < tasks.length ? tasks[index] : null;
    if (task == null || !isDue(undecorated(task), now)) {
      return 0;
    }
    action.accept(task);
    return 1
        + scheduled(tasks, 2 * index + 1, now, action)
        + scheduled(tasks, 2 * index + 2, now, action);
  }

  /** Unwraps what a subclass's {@code decorateTask} made, to get the JDK's task with its time. */
  private @Nullable Object undecorated(Object task) {
    return isTimed(task)
        ? task
        : search.fieldsOf(task).stream().filter(TaskQueues::isTimed).findFirst().orElse(null);
  }

  private static boolean isTimed(Object task) {
    return task.getClass().getName().equals(SCHEDULED_TASK);
  }

  private boolean isDue(@Nullable Object task, long now) {
    return task != null && isTimed(task) && time.number(task) - now <= 0;
  }

  /** Whether it takes every task, so that its executor never grows past its core size. */
  boolean isUnbounded(Object queue) {
    Class<?> type = queue.getClass();
    if (type == LinkedBlockingQueue.class || type == LinkedBlockingDeque.class) {
      return capacity.number(queue) == Integer.MAX_VALUE;
    }
    return type == PriorityBlockingQueue.class
        || type == LinkedTransferQueue.class
        || isScheduled(queue);
  }
}
