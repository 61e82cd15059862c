package dev.holdup.analysis.cycles;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tells who waits for whom in a deadlock, and what to change in the code. */
final class DeadlockText {
  private static final int MOST_TOLD = 4;

  /** The first of these that a cycle has decides its advice. */
  private static final List<Map.Entry<Reason, String>> ADVICE =
      List.of(
          Map.entry(
              Reason.UPGRADE,
              "A read lock cannot be upgraded: unlock it first, then take the write lock and check"
                  + " again what was read."),
          Map.entry(
              Reason.NO_CARRIER,
              "A virtual thread that waits inside synchronized code keeps its carrier: use a"
                  + " ReentrantLock there, or move to Java 24 or later."),
          Map.entry(
              Reason.CLASS_INIT,
              "A static initialiser must not wait for a thread that needs its class: move that work"
                  + " out of it, or initialise these classes on one thread first."),
          Map.entry(
              Reason.ALL_LENT,
              "Do not borrow from a pool while holding one of its connections or objects: reuse that"
                  + " one, return it first, or give the inner call a pool of its own."),
          Map.entry(
              Reason.CALL_QUEUED,
              "A running call must not wait for another that is queued behind it: make the inner call"
                  + " synchronously, or give it a dispatcher of its own."),
          Map.entry(
              Reason.TASK_QUEUED,
              "A task must not wait for another that is queued behind it: run the inner tasks on"
                  + " another executor, or chain them without waiting."),
          Map.entry(
              Reason.FORKED,
              "The parts of a parallel stream or a ForkJoinTask run on other threads: release"
                  + " what they need first, or do the work on this thread."),
          Map.entry(
              Reason.TASK_RUNNING,
              "Do not wait for a future while holding what its task needs: release that first."),
          Map.entry(
              Reason.JOIN,
              "Do not join a thread while holding what it needs: release that first."));

  private final List<WaitEdge> cycle;

  /** Each waits for the next. */
  DeadlockText(List<WaitEdge> cycle) {
    this.cycle = cycle;
  }

  /**
   * The sentence and the advice.
   *
   * @param threads how many are in the deadlock, which may be more than in this cycle
   */
  String message(int threads, Certainty certainty) {
    List<Finding.CycleLock> links = links();
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < Math.min(cycle.size(), MOST_TOLD); i++) {
      steps.add(step(cycle.get(i), links.get(i), cycle.get((i + 1) % cycle.size())));
    }
    return Prose.counted(threads, "thread")
        + (threads == 1 ? " waits for itself" : " wait for each other")
        + switch (certainty) {
          case FIRM -> " with no timeout: ";
          case LIKELY -> ", unless other code ends one of the waits: ";
          case LOOSE -> " until a timeout or other work frees one: ";
          case GUESSED ->
              ", as far as their stacks"
                  + (isForkJoinGuessed() ? "" : " from before the attach")
                  + " show: ";
        }
        + String.join("; ", steps)
        + (threads > steps.size() ? "; and so on. " : ". ")
        + advice();
  }

  private boolean isForkJoinGuessed() {
    return cycle.stream()
        .anyMatch(one -> one.reason() == Reason.FORKED && one.certainty() == Certainty.GUESSED);
  }

  static String lock(WaitEdge wait) {
    LockStats stats = wait.stats();
    return stats == null ? "an unnamed lock" : stats.name;
  }

  /** Numbers the instances of a name that has several in the cycle. */
  List<Finding.CycleLock> links() {
    Map<String, Map<Resource, Integer>> instances = new HashMap<>();
    for (WaitEdge wait : cycle) {
      Map<Resource, Integer> numbers =
          instances.computeIfAbsent(lock(wait), any -> new HashMap<>());
      numbers.putIfAbsent(wait.resource(), numbers.size() + 1);
    }
    List<Finding.CycleLock> links = new ArrayList<>();
    for (WaitEdge wait : cycle) {
      Map<Resource, Integer> numbers = Objects.requireNonNull(instances.get(lock(wait)));
      boolean several = numbers.size() > 1 && wait.reason() != Reason.TASK_QUEUED;
      links.add(
          new Finding.CycleLock(
              wait.waiter().kind(), several ? numbers.getOrDefault(wait.resource(), 0) : 0));
    }
    return links;
  }

  private static String step(WaitEdge wait, Finding.CycleLock link, WaitEdge next) {
    String other = '"' + next.waiter().thread().name() + '"';
    String lock = link.numbered(lock(wait));
    return '"'
        + wait.waiter().thread().name()
        + "\" waits for "
        + switch (wait.reason()) {
          case UPGRADE -> "the write lock of " + lock + " while it holds the read lock";
          case WRITER_AHEAD -> "the read lock of " + lock + ", behind the writer " + other;
          case HELD, NO_PERMIT, ALL_LENT -> lock + ", held by " + other;
          case TASK_RUNNING -> "a future, whose task runs on " + other;
          case TASK_QUEUED, REQUEST_QUEUED ->
              "a task that is queued in " + lock + ", behind " + other;
          case CALL_QUEUED -> "a call that is queued in " + lock + ", behind " + other;
          case FORKED -> "a parallel stream or a ForkJoinTask, and so for the worker " + other;
          case JOIN -> "the end of " + other;
          case CLASS_INIT -> "the class " + lock + ", which " + other + " initialises";
          case NO_CARRIER -> "a carrier, which " + other + " is pinned to";
          case NEXT_IN_LINE -> lock + ", which is left to " + other;
        };
  }

  private String advice() {
    return ADVICE.stream()
        .filter(advice -> cycle.stream().anyMatch(one -> one.reason() == advice.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElseGet(this::lockAdvice);
  }

  private String lockAdvice() {
    long permits = cycle.stream().filter(one -> one.reason() == Reason.NO_PERMIT).count();
    // A writer that a reader queues behind waits for the same lock, and so names it again.
    List<String> names =
        cycle.stream()
            .filter(one -> one.reason() != Reason.WRITER_AHEAD)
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
