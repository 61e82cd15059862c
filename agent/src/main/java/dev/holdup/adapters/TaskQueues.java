package dev.holdup.adapters;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import org.jspecify.annotations.Nullable;

/** Reads an executor's queue. Most queues lock to say their size, so this takes it from a field. */
final class TaskQueues {
  private static final @Nullable Class<?> SCHEDULED =
      Class.forName(
          Object.class.getModule(),
          "java.util.concurrent.ScheduledThreadPoolExecutor$DelayedWorkQueue");
  private static final int MOST_LISTED = 10_000;

  private final Member count = new Member("count", "size", "_size");
  private final Member capacity = new Member("capacity");
  private final Member heap = new Member("queue");
  private final Member array = new Member("queue", "items", "_elements");
  private final Member head = new Member("head", "first");
  private final Member item = new Member("item");
  private final Member next = new Member("next");
  private final Member time = new Member("time");

  /** False as well for a queue that only its own code can measure. */
  boolean hasDue(Object queue) {
    return isPlain(queue)
        && count.number(queue) > 0
        && (!isScheduled(queue) || isDue(heap.as(Object[].class, queue), 0, System.nanoTime()));
  }

  /** Runs the code of a queue that it does not know only if no thread is idle. */
  long due(Object queue, long idle) {
    if (isScheduled(queue)) {
      return due(heap.as(Object[].class, queue), 0, System.nanoTime());
    } else if (isPlain(queue)) {
      return count.number(queue);
    }
    return idle > 0 || queue instanceof SynchronousQueue ? 0 : ((Collection<?>) queue).size();
  }

  /** The first of the tasks that are due. None, of a queue that is not known. */
  @SuppressWarnings("ReferenceEquality") // A node that has left the queue links to itself.
  List<Object> tasks(Object queue) {
    List<Object> tasks = new ArrayList<>();
    if (isPlain(queue) && array.orNothing(queue) instanceof Object[] elements) {
      long now = System.nanoTime();
      for (int i = 0; i < elements.length && tasks.size() < MOST_LISTED; i++) {
        Object task = elements[i];
        if (task != null && (!isScheduled(queue) || isDue(elements, i, now))) {
          tasks.add(task);
        }
      }
    } else if (isPlain(queue) || queue instanceof LinkedTransferQueue) {
      for (Object node = head.orNothing(queue); node != null && tasks.size() < MOST_LISTED; ) {
        Optional.ofNullable(item.orNothing(node)).ifPresent(tasks::add);
        Object after = next.orNothing(node);
        node = after == node ? null : after;
      }
    }

    return tasks;
  }

  /** Whether it is built on one of the queues whose field is known to be their size. */
  private boolean isPlain(Object queue) {
    if (queue instanceof LinkedBlockingQueue || isScheduled(queue)) {
      return true;
    }
    for (Class<?> type = queue.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().startsWith("java.util.concurrent.")
          || type.getName().startsWith("org.eclipse.jetty.util.")) {
        return count.isIn(queue);
      }
    }
    return false;
  }

  private static boolean isScheduled(Object queue) {
    return queue.getClass() == SCHEDULED;
  }

  /** No task in the heap is due before its parent. */
  private long due(Object[] tasks, int index, long now) {
    return isDue(tasks, index, now)
        ? 1 + due(tasks, 2 * index + 1, now) + due(tasks, 2 * index + 2, now)
        : 0;
  }

  private boolean isDue(Object[] tasks, int index, long now) {
    Object task = index < tasks.length ? tasks[index] : null;
    return task != null
        && task.getClass().getModule() == Object.class.getModule()
        && time.isIn(task)
        && time.number(task) - now <= 0;
  }

  /** Whether it takes every task, so that its executor never grows past its core size. */
  boolean isEndless(Object queue) {
    Class<?> type = queue.getClass();
    if (type == LinkedBlockingQueue.class || type == LinkedBlockingDeque.class) {
      return capacity.number(queue) == Integer.MAX_VALUE;
    }
    return type == PriorityBlockingQueue.class
        || type == LinkedTransferQueue.class
        || isScheduled(queue);
  }
}
