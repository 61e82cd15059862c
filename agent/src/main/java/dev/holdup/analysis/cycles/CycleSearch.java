package dev.holdup.analysis.cycles;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Threads that wait with no timeout, and the threads in their way.
 *
 * <p>What they wait for is a node too, so n waiters and m holders make n + m edges, and every step
 * here is linear. Starting from the threads that can run, all that could follow are struck off. The
 * strongly connected parts of the rest are the deadlocks, and the others merely queue behind one.
 */
final class CycleSearch<T> {
  /**
   * One deadlock.
   *
   * @param cycle some of its threads, each of which waits for the next, and the last for the first
   */
  record Knot<T>(List<T> threads, List<T> cycle) {}

  /** A thread, which leads to what it waits for, or that thing, which leads to its holders. */
  static final class Node<T> {
    private final @Nullable T thread;
    private final List<Node<T>> next = new ArrayList<>(1);
    private final List<Node<T>> previous = new ArrayList<>(1);

    /** How many more of the next nodes must be able to go on before this one can. */
    private int missing;

    // For Tarjan's algorithm, and then for the walk along a cycle.
    private int index;
    private int lowest;
    private int cursor;
    private @Nullable Node<T> root;

    private Node(@Nullable T thread) {
      this.thread = thread;
    }

    private void leadTo(Node<T> other) {
      next.add(other);
      other.previous.add(this);
    }
  }

  private final Map<T, Node<T>> threads = new LinkedHashMap<>();
  private final List<Node<T>> resources = new ArrayList<>();
  private int visited;

  /**
   * Adds something to wait for.
   *
   * @param any whether a release by any one of the holders would let a waiter go on, as with
   *     permits; a lock needs them all
   */
  Node<T> resource(Collection<T> holders, boolean any) {
    Node<T> resource = new Node<>(null);
    holders.forEach(holder -> resource.leadTo(threads.computeIfAbsent(holder, Node::new)));
    resource.missing = any ? Math.min(1, holders.size()) : holders.size();
    resources.add(resource);
    return resource;
  }

  /** Whether the thread holds any of the resources, without which it can be in no cycle. */
  boolean isInTheWay(T thread) {
    return threads.containsKey(thread);
  }

  /** A thread waits for one thing at a time, so a second is ignored. */
  void waits(T thread, Node<T> resource) {
    Node<T> waiter = threads.computeIfAbsent(thread, Node::new);
    if (waiter.next.isEmpty()) {
      waiter.leadTo(resource);
      waiter.missing = 1;
    }
  }

  /** Finds the deadlocks, which uses the graph up. */
  List<Knot<T>> knots() {
    strikeOff();
    List<List<Node<T>>> parts = new ArrayList<>();
    for (Node<T> thread : threads.values()) {
      if (thread.missing > 0 && thread.index == 0) {
        connect(thread, parts);
      }
    }
    return parts.stream().map(this::knot).toList();
  }

  private void strikeOff() {
    Deque<Node<T>> free = new ArrayDeque<>();
    Stream.concat(threads.values().stream(), resources.stream())
        .filter(node -> node.missing == 0)
        .forEach(free::add);
    while (!free.isEmpty()) {
      for (Node<T> behind : free.remove().previous) {
        if (--behind.missing == 0) {
          free.add(behind);
        }
      }
    }
  }

  /** Tarjan's algorithm, with its own stack: a cycle can be longer than the thread's is deep. */
  private void connect(Node<T> start, List<List<Node<T>>> parts) {
    Deque<Node<T>> path = new ArrayDeque<>(List.of(start));
    List<Node<T>> open = new ArrayList<>();
    while (!path.isEmpty()) {
      Node<T> node = path.getLast();
      if (node.index == 0) {
        node.index = ++visited;
        node.lowest = node.index;
        open.add(node);
      }
      if (node.cursor == node.next.size()) {
        path.removeLast();
        if (node.lowest == node.index) {
          close(open.subList(open.lastIndexOf(node), open.size()), parts);
        }
        continue;
      }
      Node<T> next = node.next.get(node.cursor);
      if (next.missing > 0 && next.index == 0) {
        path.addLast(next);
        continue;
      }
      if (next.missing > 0 && next.root == null) {
        node.lowest = Math.min(node.lowest, next.lowest);
      }
      node.cursor++;
    }
  }

  private void close(List<Node<T>> part, List<List<Node<T>>> parts) {
    for (Node<T> member : part) {
      member.root = part.get(0);
      member.cursor = 0;
    }
    if (part.size() > 1) {
      parts.add(List.copyOf(part));
    }
    part.clear();
  }

  /** Goes on to a holder that is new to the walk for as long as there is one, and then loops. */
  @SuppressWarnings("ReferenceEquality") // Nodes are identities.
  private Knot<T> knot(List<Node<T>> part) {
    List<Node<T>> members = part.stream().filter(node -> node.thread != null).toList();
    Map<Node<T>, Integer> walk = new LinkedHashMap<>();
    Node<T> resource = members.get(0).next.get(0);
    walk.put(members.get(0), 0);
    while (resource.cursor < resource.next.size()) {
      Node<T> holder = resource.next.get(resource.cursor++);
      if (holder.root == resource.root && walk.putIfAbsent(holder, walk.size()) == null) {
        resource = holder.next.get(0);
      }
    }
    int start =
        resource.next.stream()
            .map(walk::get)
            .filter(Objects::nonNull)
            .min(Integer::compare)
            .orElseThrow();
    return new Knot<>(threadsOf(members.stream()), threadsOf(walk.keySet().stream().skip(start)));
  }

  private List<T> threadsOf(Stream<Node<T>> nodes) {
    return nodes.map(node -> Objects.requireNonNull(node.thread)).toList();
  }
}
