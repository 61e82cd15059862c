package dev.holdup.diagnose;

import dev.holdup.follow.Followed;
import dev.holdup.observe.Backlog;
import dev.holdup.observe.Scan;
import dev.holdup.observe.WholeStacks;
import dev.holdup.site.Parting.Point;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tasks that were handed a permit and are still at work: threads that are inside a {@code
 * try} whose {@code finally} releases. No hook ties a task to its permit, so this takes a look at
 * all threads, and only when permits would otherwise be called leaked.
 */
final class ReleasingTasks {
  /** The tasks of one name that no overdue permit has been given to yet. */
  static final class Tasks {
    final Deque<ThreadState> running;

    /** Those that are queued in the same executors, which may have a permit each too. */
    long queued;

    private Tasks(List<ThreadState> running, long queued) {
      this.running = new ArrayDeque<>(running);
      this.queued = queued;
    }
  }

  private record Sight(List<ThreadState> threads, long time) {}

  private final WholeStacks stacks;
  private final Returns returns;
  private final Map<LockStats, Sight> sights = new HashMap<>();
  private final Map<LockStats, Tasks> ofThisPass = new HashMap<>();
  private @Nullable Map<Point, List<Thread>> allThreads;

  ReleasingTasks(WholeStacks stacks, Returns returns) {
    this.stacks = stacks;
    this.returns = returns;
  }

  /** Forgets the names that this pass has not asked about. */
  void endPass() {
    sights.keySet().retainAll(ofThisPass.keySet());
    ofThisPass.clear();
    allThreads = null;
  }

  /**
   * Null if no look could be afforded yet.
   *
   * @param newest the last hold of the name to have become overdue
   */
  @Nullable Tasks of(LockStats stats, Holder newest, Scan scan, Followed followed) {
    Sight sight = sights.get(stats);
    if (!ofThisPass.containsKey(stats) && isStale(sight, stats, newest, scan.now())) {
      allThreads = allThreads != null ? allThreads : stacks.ofAll();
      sight = allThreads == null ? sight : new Sight(releasing(newest, allThreads), scan.now());
    }
    if (sight == null) {
      return null;
    }
    sights.put(stats, sight);
    List<ThreadState> threads = sight.threads.stream().filter(one -> !one.hasEnded()).toList();
    return ofThisPass.computeIfAbsent(
        stats, any -> new Tasks(threads, queuedBehind(threads, scan, followed)));
  }

  /** Where no task was found, only a permit that has become overdue since is worth a new look. */
  private static boolean isStale(@Nullable Sight sight, LockStats stats, Holder newest, long now) {
    if (sight == null) {
      return true;
    }
    boolean news = newest.since() + stats.leakNanos > sight.time;
    return (news || !sight.threads.isEmpty())
        && now - sight.time >= RunningCalls.betweenLooks(now - newest.since());
  }

  /**
   * Only the methods that release the semaphore, and the classes that took the permit, are read.
   */
  private List<ThreadState> releasing(Holder example, Map<Point, List<Thread>> all) {
    Set<String> takers = takers(example);
    Set<Thread> threads = Collections.newSetFromMap(new IdentityHashMap<>());
    all.forEach(
        (call, inIt) -> {
          if ((takers.contains(outermostClass(call.frame()))
                  || !returns.releaseLines(example, call.frame()).isEmpty())
              && returns.byTask(example, call)) {
            threads.addAll(inIt);
          }
        });
    return threads.stream().flatMap(thread -> Stream.ofNullable(stacks.stateOf(thread))).toList();
  }

  /** The classes from the acquire out to the site's caller. */
  private static Set<String> takers(Holder holder) {
    List<StackTraceElement> frames =
        holder.stack() == null ? List.of() : List.of(holder.stack().frames());
    int outside = Math.max(0, Where.fromTaker(null, holder.stack()).size() - 2);
    return frames.subList(0, frames.size() - outside).stream()
        .map(ReleasingTasks::outermostClass)
        .collect(Collectors.toSet());
  }

  private static String outermostClass(StackTraceElement frame) {
    return frame.getClassName().split("\\$", 2)[0];
  }

  private static long queuedBehind(List<ThreadState> threads, Scan scan, Followed followed) {
    Set<ThreadState> running = new HashSet<>(threads);
    return followed.workers().entrySet().stream()
        .filter(executor -> executor.getValue().stream().anyMatch(running::contains))
        .flatMap(executor -> Stream.ofNullable(scan.backlogs().get(executor.getKey())))
        .mapToLong(Backlog::tasks)
        .sum();
  }
}
