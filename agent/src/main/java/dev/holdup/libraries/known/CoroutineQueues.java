package dev.holdup.libraries.known;

import dev.holdup.libraries.adapter.Member;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Reads the queues of Kotlin's dispatchers, none of which has a lock. Nothing counts their tasks,
 * so those that have begun are worked out from how far a queue has moved between two readings. Only
 * the watchdog may ask for those counts.
 */
final class CoroutineQueues {
  // A ring's state has the position of its head, and above that of its tail.
  private static final int POSITION_BITS = 30;
  private static final int POSITION = (1 << POSITION_BITS) - 1;
  private static final int MOST_LISTED = 10_000;

  /** A linked queue's last task and length at a reading. */
  private record Tail(WeakReference<@Nullable Object> task, long size) {}

  private final Member ring = atomic("_cur");
  private final Member state = atomic("_state");
  private final Member slots = new Member("array");
  private final Map<Object, Long> positions = new WeakHashMap<>();
  private final Map<Object, Tail> tails = new WeakHashMap<>();
  private final Map<Object, Long> totals = new WeakHashMap<>();

  /** An atomic field, whose name has a suffix from version 1.8 on. */
  static Member atomic(String name) {
    return new Member(name, name + "$volatile");
  }

  boolean isEmpty(Object queue) {
    return queue instanceof ConcurrentLinkedQueue<?> linked ? linked.isEmpty() : size(queue) == 0;
  }

  long size(Object queue) {
    return queue instanceof ConcurrentLinkedQueue<?> linked
        ? linked.size()
        : sizeIn(state.number(ring.of(queue)));
  }

  private static int sizeIn(long state) {
    return (int) ((state >> POSITION_BITS) - state) & POSITION;
  }

  /** Its tasks, up to a bound. */
  List<Object> tasks(Object queue) {
    if (queue instanceof ConcurrentLinkedQueue<?> linked) {
      return linked.stream().limit(MOST_LISTED).map(Object.class::cast).toList();
    }
    Object current = ring.of(queue);
    long now = state.number(current);
    return slice(slots.as(AtomicReferenceArray.class, current), (int) now, sizeIn(now));
  }

  /** The tasks in a part of a ring whose length is a power of two. */
  static List<Object> slice(AtomicReferenceArray<?> ring, int first, int size) {
    List<Object> tasks = new ArrayList<>(0);
    for (int i = 0; i < Math.min(size, Math.min(ring.length(), MOST_LISTED)); i++) {
      if (ring.get((first + i) & (ring.length() - 1)) instanceof Runnable task) {
        tasks.add(task);
      }
    }
    return tasks;
  }

  /** How many tasks have left the queue since the last call. */
  long taken(Object queue) {
    return queue instanceof ConcurrentLinkedQueue<?> linked
        ? takenFrom(linked)
        : advance(queue, state.number(ring.of(queue)));
  }

  /** How far the head of a queue has moved since the last call. Positions wrap around. */
  long advance(Object queue, long head) {
    return (head - Objects.requireNonNullElse(positions.put(queue, head), 0L)) & POSITION;
  }

  /** A linked queue has no positions, but the task that was last has moved up by as many. */
  @SuppressWarnings("ReferenceEquality") // A task's equals is the application's code.
  private long takenFrom(ConcurrentLinkedQueue<?> queue) {
    Tail before = tails.get(queue);
    Object marker = before == null ? null : before.task.get();
    long had = before == null ? 0 : before.size;
    long size = 0;
    long stayed = 0;
    Object last = null;
    for (Object task : queue) {
      size++;
      stayed = task == marker && size <= had ? size : stayed;
      last = task;
    }
    tails.put(queue, new Tail(new WeakReference<>(last), size));
    return had - stayed;
  }

  /** Adds to the tasks that a dispatcher has begun, and returns their total. */
  long add(Object dispatcher, long started) {
    return totals.merge(dispatcher, started, Long::sum);
  }
}
