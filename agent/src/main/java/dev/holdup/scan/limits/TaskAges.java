package dev.holdup.scan.limits;

import dev.holdup.scan.graph.Backlog;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Works out how long an executor's tasks have been queued, from two counts that are read now and
 * then. Tasks carry no time, so each is as old as the first look that counted it, and the oldest
 * are taken to leave first. In whatever order they really do, no task is then made too old.
 */
final class TaskAges {
  private static final int MOST_BATCHES = 256;

  /** Hears of tasks that have got a thread. */
  interface Listener {
    void waited(long nanos, long tasks);
  }

  /** The tasks that one look found new. */
  private record Batch(long since, long tasks) {}

  private final Deque<Batch> batches = new ArrayDeque<>(1);
  private long size;

  /**
   * Adds a reading.
   *
   * @param started how many tasks have begun since the last one
   * @param queued how many are queued now
   */
  void update(long started, long queued, long now, Listener listener) {
    remove(Math.min(started, size), now, listener);
    // Any others that are missing have been cancelled or discarded.
    remove(size - queued, now, (nanos, tasks) -> {});
    if (queued > size) {
      long merged = batches.size() < MOST_BATCHES ? 0 : batches.removeLast().tasks;
      batches.addLast(new Batch(now, queued - size + merged));
      size = queued;
    }
  }

  private void remove(long count, long now, Listener listener) {
    for (long left = count; left > 0; ) {
      Batch oldest = batches.removeFirst();
      long tasks = Math.min(left, oldest.tasks);
      if (tasks < oldest.tasks) {
        batches.addFirst(new Batch(oldest.since, oldest.tasks - tasks));
      }
      listener.waited(now - oldest.since, tasks);
      left -= tasks;
      size -= tasks;
    }
  }

  Backlog read(long now) {
    Backlog all = Backlog.NONE;
    for (Batch batch : batches) {
      all =
          all.plus(
              new Backlog(batch.tasks, batch.since, (double) batch.tasks * (now - batch.since)));
    }
    return all;
  }
}
