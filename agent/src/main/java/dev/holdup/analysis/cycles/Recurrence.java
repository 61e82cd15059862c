package dev.holdup.analysis.cycles;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;

/** When one order of two locks was first seen, and when last, on any thread. */
final class Recurrence {
  /** So many threads' latest times are followed. */
  private static final int FOLLOWED = 4;

  private final long first;
  private final Deque<LongSupplier> followed = new ArrayDeque<>(FOLLOWED);
  private long last;

  Recurrence(long first) {
    this.first = first;
  }

  void follow(LongSupplier latest) {
    if (followed.size() == FOLLOWED) {
      last = Math.max(last, followed.removeFirst().getAsLong());
    }
    followed.addLast(latest);
  }

  long last() {
    followed.forEach(latest -> last = Math.max(last, latest.getAsLong()));
    return last;
  }

  /**
   * Whether each order came again after all of them had been seen. An order that occurs only once,
   * or only before the others, is how objects are built and torn down, and can meet nothing.
   */
  static boolean allRecur(List<Recurrence> orders) {
    long allSeen = orders.stream().mapToLong(order -> order.first).max().orElse(0);
    return orders.stream().allMatch(order -> order.last() > allSeen);
  }
}
