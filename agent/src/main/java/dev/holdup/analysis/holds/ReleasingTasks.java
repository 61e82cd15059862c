package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Returns;
import dev.holdup.scan.graph.Backlog;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Divergence.Point;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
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
  static final class Unclaimed {
    final Deque<ThreadState> running;

    /** Those that are queued in the same executors, which may have a permit each too. */
    long queued;

    private Unclaimed(List<ThreadState> running, long queued) {
      this.running = new ArrayDeque<>(running);
      this.queued = queued;
    }
  }

  private record Search(List<ThreadState> threads, long time) {}

  private final StackCache stacks;
  private final Returns returns;
  private final Map<LockStats, Search> sights = new HashMap<>();
  private final Map<LockStats, Unclaimed> ofThisPass = new HashMap<>();
  private @Nullable Map<Point, List<ThreadState>> allThreads;

  ReleasingTasks(StackCache stacks, Returns returns) {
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
  @Nullable Unclaimed of(LockStats stats, Holder newest, WaitGraph graph) {
    Search sight = sights.get(stats);
    if (!ofThisPass.containsKey(stats) && isStale(sight, stats, newest, graph.now())) {
      allThreads = allThreads != null ? allThreads : stacks.threadsByCall();
      sight = allThreads == null ? sight : new Search(releasing(newest, allThreads), graph.now());
    }
    if (sight == null) {
      return null;
    }
    sights.put(stats, sight);
    List<ThreadState> threads = sight.threads.stream().filter(one -> !one.hasEnded()).toList();
    return ofThisPass.computeIfAbsent(
        stats, any -> new Unclaimed(threads, queuedBehind(threads, graph)));
  }

  /** Where no task was found, only a permit that has become overdue since is worth a new look. */
  private static boolean isStale(@Nullable Search sight, LockStats stats, Holder newest, long now) {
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
  private List<ThreadState> releasing(Holder example, Map<Point, List<ThreadState>> all) {
    Set<String> takers = takers(example);
    Set<ThreadState> threads = new HashSet<>();
    all.forEach(
        (call, inIt) -> {
          if ((takers.contains(CallStack.outermostClass(call.frame()))
                  || !returns.releaseLines(example, call.frame()).isEmpty())
              && returns.byTask(example, call)) {
            threads.addAll(inIt);
          }
        });
    return List.copyOf(threads);
  }

  /** The classes from the acquire out to the site's caller. */
  private static Set<String> takers(Holder holder) {
    List<StackTraceElement> frames =
        holder.stack() == null ? List.of() : List.of(holder.stack().frames());
    int outside = Math.max(0, Where.fromTaker(null, holder.stack()).size() - 2);
    return frames.subList(0, frames.size() - outside).stream()
        .map(CallStack::outermostClass)
        .collect(Collectors.toSet());
  }

  private static long queuedBehind(List<ThreadState> threads, WaitGraph graph) {
    Set<ThreadState> running = new HashSet<>(threads);
    return graph.followed().stream()
        .filter(one -> one.limit() != null && one.threads().stream().anyMatch(running::contains))
        .map(Resource::name)
        .distinct()
        .flatMap(executor -> Stream.ofNullable(graph.backlogs().get(executor)))
        .mapToLong(Backlog::tasks)
        .sum();
  }
}
