package dev.holdup.analysis.cycles;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which lock instances have been taken under which. It is bounded, and holds the locks weakly.
 *
 * <p>A cycle can deadlock only if each of its edges was made by another thread, no two of those
 * threads held a common lock that keeps one of them out, and no lock on it is shared at both ends.
 *
 * @param <T> what the caller wants to know about an edge
 */
final class OrderGraph<T> {
  static final int MOST_EDGES = Budget.ORDER_EDGES.entries();
  private static final int MOST_CYCLES = MOST_EDGES / 8;

  /** A cycle that goes on is reported again this often, which keeps its finding active. */
  private static final long AGAIN = 60 * Clock.SECONDS;

  private static final int LONGEST_CYCLE = 4;
  private static final int MOST_STEPS = 512;
  private static final int MOST_VARIANTS = 6;

  /** A lock, compared by identity for as long as it lives. */
  private static final class Node extends WeakReference<Object> {
    private final int hash;

    Node(Object lock) {
      super(lock);
      hash = System.identityHashCode(lock);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object lock = get();
      return this == other || (other instanceof Node node && lock != null && lock == node.get());
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** A lock, and whether others can have it at the same time. */
  record Use(Object lock, boolean shared) {}

  private record Inversion<T>(List<Edge<T>> edges, long reported) {}

  private record Edge<T>(
      Node from,
      Node to,
      boolean toShared,
      long thread,
      Map<Node, Boolean> held,
      T detail,
      Recurrence times) {}

  private final Map<Node, Map<Node, List<Edge<T>>>> outgoing = new HashMap<>();
  private final Map<Node, Node> nodes = new HashMap<>();
  private final Deque<Edge<T>> byAge = new ArrayDeque<>();

  /** The cycles that could deadlock, each with the time up to which it has been reported. */
  private final Map<Set<Recurrence>, Inversion<T>> cycles = new LinkedHashMap<>();

  private int steps;

  /**
   * Notes that a thread took one lock while it held others, {@code outer} among them.
   *
   * @param latest when the thread last did the same, which may go on changing
   */
  void add(
      long thread,
      List<Use> held,
      Object outer,
      Use inner,
      T detail,
      long time,
      LongSupplier latest) {
    Map<Node, Boolean> holding = new HashMap<>();
    for (Use use : held) {
      Node node = node(use.lock);
      holding.put(node, use.shared && holding.getOrDefault(node, true));
    }
    Node from = node(outer);
    Node to = node(inner.lock);
    List<Edge<T>> variants = from(from).getOrDefault(to, List.of());
    List<Edge<T>> alike =
        variants.stream()
            .filter(one -> one.toShared == inner.shared && one.held.equals(holding))
            .toList();
    Recurrence times = alike.isEmpty() ? new Recurrence(time) : alike.get(0).times;
    times.follow(latest);
    Edge<T> edge = new Edge<>(from, to, inner.shared, thread, holding, detail, times);
    // Two threads for each set of held locks are enough to differ from any third.
    if (alike.size() < 2
        && alike.stream().noneMatch(one -> one.thread == thread)
        && variants.size() < MOST_VARIANTS) {
      link(edge);
      byAge.addLast(edge);
      if (byAge.size() > MOST_EDGES) {
        unlink(byAge.removeFirst());
      }
    }
    List<Edge<T>> path = new ArrayList<>(List.of(edge));
    steps = 0;
    if (outgoing.containsKey(to) && closes(path)) {
      cycles.putIfAbsent(
          path.stream().map(Edge::times).collect(Collectors.toSet()), new Inversion<>(path, 0));
    }
    if (cycles.size() > MOST_CYCLES) {
      cycles.remove(cycles.keySet().iterator().next());
    }
  }

  /** The details along each cycle whose orders have all recurred since it was last returned. */
  List<List<T>> recurring() {
    List<List<T>> found = new ArrayList<>();
    for (Map.Entry<Set<Recurrence>, Inversion<T>> entry : cycles.entrySet()) {
      Inversion<T> cycle = entry.getValue();
      long all = entry.getKey().stream().mapToLong(Recurrence::last).min().orElse(0);
      if (cycle.reported == 0
          ? Recurrence.allRecur(List.copyOf(entry.getKey()))
          : all > cycle.reported + AGAIN) {
        entry.setValue(new Inversion<>(cycle.edges, all));
        found.add(cycle.edges.stream().map(Edge::detail).toList());
      }
    }
    return found;
  }

  private Node node(Object lock) {
    Node fresh = new Node(lock);
    Node known = nodes.putIfAbsent(fresh, fresh);
    return known == null ? fresh : known;
  }

  private Map<Node, List<Edge<T>>> from(Node node) {
    return outgoing.getOrDefault(node, Map.of());
  }

  /** Extends the path until it is a cycle, trying the way straight back first. */
  private boolean closes(List<Edge<T>> path) {
    Edge<T> first = path.get(0);
    Edge<T> last = path.get(path.size() - 1);
    if (last.to.equals(first.from)) {
      return blocks(first, last);
    }
    if (closesBy(path, from(last.to).getOrDefault(first.from, List.of()))) {
      return true;
    }
    for (List<Edge<T>> edges : from(last.to).values()) {
      if (path.size() >= LONGEST_CYCLE - 1 || steps++ >= MOST_STEPS) {
        return false;
      }
      if (closesBy(path, edges)) {
        return true;
      }
    }
    return false;
  }

  private boolean closesBy(List<Edge<T>> path, List<Edge<T>> edges) {
    for (Edge<T> next : edges) {
      if (next.thread != path.get(0).thread
          && blocks(next, path.get(path.size() - 1))
          && path.stream().allMatch(earlier -> canOverlap(earlier, next))) {
        path.add(next);
        if (closes(path)) {
          return true;
        }
        path.remove(path.size() - 1);
      }
    }
    return false;
  }

  private boolean blocks(Edge<T> holder, Edge<T> waiter) {
    return !(waiter.toShared && holder.held.getOrDefault(holder.from, false));
  }

  private boolean canOverlap(Edge<T> one, Edge<T> other) {
    return one.thread != other.thread
        && one.held.entrySet().stream()
            .allMatch(
                lock ->
                    !other.held.containsKey(lock.getKey())
                        || (lock.getValue() && other.held.getOrDefault(lock.getKey(), false)));
  }

  private void link(Edge<T> edge) {
    outgoing
        .computeIfAbsent(edge.from, from -> new HashMap<>(2))
        .computeIfAbsent(edge.to, to -> new ArrayList<>(1))
        .add(edge);
  }

  private void unlink(Edge<T> edge) {
    from(edge.from)
        .computeIfPresent(
            edge.to, (to, edges) -> edges.remove(edge) && edges.isEmpty() ? null : edges);
  }

  /** Drops what involves collected locks, and locks that no edge names any more. */
  void sweep() {
    byAge.removeIf(edge -> edge.from.refersTo(null) || edge.to.refersTo(null));
    cycles
        .values()
        .removeIf(cycle -> cycle.edges.stream().anyMatch(edge -> edge.to.refersTo(null)));
    outgoing.clear();
    nodes.clear();
    for (Edge<T> edge : byAge) {
      link(edge);
      nodes.put(edge.to, edge.to);
      edge.held.keySet().forEach(node -> nodes.put(node, node));
    }
  }

  int size() {
    return Math.max(nodes.size() / 2, byAge.size());
  }
}
