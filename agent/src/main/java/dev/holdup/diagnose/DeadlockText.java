package dev.holdup.diagnose;

import dev.holdup.model.Kind;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Tells who waits for whom in a deadlock, and what to change in the code. */
final class DeadlockText {
  private static final int MOST_TOLD = 4;

  private DeadlockText() {}

  /**
   * The message.
   *
   * @param cycle each waits for the next
   * @param threads how many are in the deadlock, which may be more than in this cycle
   */
  static String of(List<Stuck> cycle, int threads) {
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < Math.min(cycle.size(), MOST_TOLD); i++) {
      steps.add(step(cycle.get(i), cycle.get((i + 1) % cycle.size())));
    }
    return Fault.counted(threads, "thread")
        + (threads == 1 ? " waits for itself" : " wait for each other")
        + " with no timeout: "
        + String.join("; ", steps)
        + (threads > steps.size() ? "; and so on. " : ". ")
        + advice(cycle);
  }

  static String lock(Stuck wait) {
    LockStats stats = wait.stats();
    return stats == null ? "an unnamed lock" : stats.name;
  }

  private static String step(Stuck wait, Stuck next) {
    String other = '"' + next.waiter().thread().name() + '"';
    return '"'
        + wait.waiter().thread().name()
        + "\" waits for "
        + switch (wait.reason()) {
          case UPGRADE -> "the write lock of " + lock(wait) + " while it holds the read lock";
          case WRITER_AHEAD -> "the read lock of " + lock(wait) + ", behind the writer " + other;
          case HELD, NO_PERMIT -> lock(wait) + ", held by " + other;
        };
  }

  private static String advice(List<Stuck> cycle) {
    if (cycle.get(0).reason() == Stuck.Reason.UPGRADE) {
      return "A read lock cannot be upgraded: unlock it first, then take the write lock and check"
          + " again what was read.";
    }
    long permits = cycle.stream().filter(one -> one.reason() == Stuck.Reason.NO_PERMIT).count();
    // A writer that a reader queues behind waits for the same lock, and so names it again.
    List<String> names =
        cycle.stream()
            .filter(one -> one.reason() != Stuck.Reason.WRITER_AHEAD)
            .map(DeadlockText::lock)
            .toList();
    boolean oneName = new HashSet<>(names).size() == 1;
    if (permits == cycle.size() && oneName) {
      return "Do not wait for a permit while holding one: take all that a call needs at once, or"
          + " wait with a timeout.";
    }
    if (permits > 0) {
      return "Take the permits and the locks in one order everywhere, or wait for a permit with a"
          + " timeout.";
    }
    String order = orderAdvice(oneName);
    if (names.size() < cycle.size()) {
      return order + " Read locks count too: a waiting writer keeps new readers out.";
    }
    return cycle.stream().allMatch(one -> one.waiter().kind() == Kind.MONITOR)
        ? order
        : order + " Or use tryLock with a timeout.";
  }

  /** Code that locks two objects of one kind is in one order already, as far as its lines go. */
  static String orderAdvice(boolean oneName) {
    return oneName
        ? "These are different instances of one lock: take them in the order of a key that never"
            + " changes, such as an id."
        : "Take these locks in one order everywhere.";
  }
}
