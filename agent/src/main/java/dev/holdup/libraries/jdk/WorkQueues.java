package dev.holdup.libraries.jdk;

import dev.holdup.libraries.adapter.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Reads the queues of a {@code ForkJoinPool}. Each worker has one, and the others take what comes
 * from outside.
 *
 * <p>They hold two kinds of task. A <em>subtask</em> has been forked by a computation, whose thread
 * runs it itself unless a worker is quicker, so it is not waiting for a thread. All others are. A
 * delayed task is in none of these queues until it is due.
 */
final class WorkQueues {
  private static final int MOST_LISTED = 10_000;

  /**
   * The tasks in a pool's queues, up to a bound.
   *
   * @param unlisted how many more wait, if the rest of each queue is like its last listed task
   */
  record Contents(List<Object> waiting, List<Object> subtasks, long unlisted) {}

  private final Member queues = new Member("queues");
  private final Member workerNamePrefix = new Member("workerNamePrefix");
  private final Member owner = new Member("owner");
  private final Member array = new Member("array");
  private final Member base = new Member("base");
  private final Member top = new Member("top");
  private final Member waiters = new Member("aux");

  /** Only Java 19 to 21 have this field, and their queues count from one. */
  private final Member access = new Member("access");

  /** Each queue's {@code base}, which is an int and overflows, as a long. For the watchdog. */
  private final Map<Object, Long> taken = new WeakHashMap<>();

  boolean isCommon(Object pool) {
    return workerNamePrefix.orNull(pool) == null;
  }

  /** Whether it is the JDK's wrapper of a runnable or a callable, or a future's stage. */
  static boolean isPlain(Object task) {
    return task.getClass().getName().startsWith("java.util.concurrent.");
  }

  List<Thread> workers(Object pool) {
    List<Thread> workers = new ArrayList<>();
    for (Object queue : of(pool)) {
      if (queue != null && owner.orNull(queue) instanceof Thread worker) {
        workers.add(worker);
      }
    }
    return workers;
  }

  /** Whether the oldest task of any queue waits for a thread. */
  boolean startsWithWaiting(Object pool) {
    for (Object queue : of(pool)) {
      if (queue != null && array.orNull(queue) instanceof Object[] slots) {
        Object task = at(slots, (int) base.number(queue));
        if (task != null && waits(task, queue, pool)) {
          return true;
        }
      }
    }
    return false;
  }

  Contents contents(Object pool) {
    List<Object> waiting = new ArrayList<>();
    List<Object> subtasks = new ArrayList<>();
    long unlisted = 0;
    for (Object queue : of(pool)) {
      if (queue != null && array.orNull(queue) instanceof Object[] slots) {
        int first = (int) base.number(queue);
        int size = Math.min((int) top.number(queue) - first, slots.length);
        int listed = Math.min(size, Math.max(1, MOST_LISTED - waiting.size() - subtasks.size()));
        boolean waits = false;
        for (int i = 0; i < listed; i++) {
          Object task = at(slots, first + i);
          if (task != null && !((ForkJoinTask<?>) task).isDone()) {
            waits = waits(task, queue, pool);
            (waits ? waiting : subtasks).add(task);
          }
        }
        unlisted += waits ? size - listed : 0;
      }
    }
    return new Contents(waiting, subtasks, unlisted);
  }

  /** How many tasks from outside have ever been taken up. Those of the workers leave no count. */
  long started(Object pool) {
    long started = 0;
    for (Object queue : of(pool)) {
      if (queue != null && owner.orNull(queue) == null) {
        int now = (int) base.number(queue) - (access.isIn(queue) ? 1 : 0);
        long before = taken.getOrDefault(queue, 0L);
        long total = before + (now - (int) before);
        taken.put(queue, total);
        started += total;
      }
    }
    return started;
  }

  /** A thread that is no worker forks into the common pool, so only there can it leave subtasks. */
  private boolean waits(Object task, Object queue, Object pool) {
    return isPlain(task)
        || (owner.orNull(queue) == null && (!isCommon(pool) || waiters.orNull(task) != null));
  }

  private @Nullable Object[] of(Object pool) {
    return queues.orNull(pool) instanceof Object[] all ? all : new Object[0];
  }

  private static @Nullable Object at(Object[] slots, int index) {
    return slots.length == 0 ? null : slots[index & (slots.length - 1)];
  }
}
