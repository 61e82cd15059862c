package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.model.Confidence;
import dev.holdup.model.Finding;
import dev.holdup.model.FindingType;
import dev.holdup.observe.Scan;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.Waiter;
import dev.holdup.site.Places;
import dev.holdup.site.Where;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Finds threads that wait for each other. A scan is not atomic, so a cycle must be seen twice. */
final class Deadlocks {
  private static final long CONFIRM_AFTER = 100 * Clock.MILLIS;
  private static final int MOST_LISTED = 32;

  /** A cycle starts at the same wait each time, so that its finding stays one. */
  private static final Comparator<Stuck> FIRST =
      Comparator.comparing((Stuck one) -> !Objects.requireNonNull(one.stats()).isApplications())
          .thenComparing(Deadlocks::site)
          .thenComparingLong(one -> one.waiter().thread().id());

  /** Deadlocks that start at one place for one lock are one fault, however many there are. */
  private record Shape(LockStats stats, String site) {}

  /** The first of them, and their number. */
  private record Alike(List<Stuck> cycle, int threads, boolean certain, int count) {
    Alike and(Alike other) {
      return new Alike(cycle, threads, certain, count + other.count);
    }
  }

  private final Places places;
  private final WaitStacks stacks;

  /** When each knot was first seen, by its fingerprint. */
  private Map<Long, Long> firstSeen = new HashMap<>();

  Deadlocks(Places places, ThreadStacks stacks) {
    this.places = places;
    this.stacks = new WaitStacks(stacks);
  }

  /** Adds the deadlocks. Returns the threads that are in a cycle, seen twice or not yet. */
  Set<ThreadState> find(Scan scan, List<Fault> faults) {
    stacks.beginPass();
    Obstacles obstacles = new Obstacles(scan, stacks);
    Function<List<ThreadState>, List<Stuck>> waits =
        threads -> threads.stream().map(obstacles.waits::get).toList();
    Set<ThreadState> involved = new HashSet<>();
    Map<Long, Long> before = firstSeen;
    firstSeen = new HashMap<>();
    Map<Shape, Alike> found = new LinkedHashMap<>();
    for (WaitGraph.Knot<ThreadState> knot : obstacles.graph.knots()) {
      List<Stuck> all = waits.apply(knot.threads());
      long id = all.stream().mapToLong(Deadlocks::fingerprint).sum();
      long since = before.getOrDefault(id, scan.now());
      firstSeen.put(id, since);
      involved.addAll(knot.threads());
      List<Stuck> cycle = new ArrayList<>(waits.apply(knot.cycle()));
      Stuck first = cycle.stream().filter(one -> one.stats() != null).min(FIRST).orElse(null);
      if (first != null && scan.now() - since >= CONFIRM_AFTER) {
        Collections.rotate(cycle, -indexOf(first, cycle));
        found.merge(
            new Shape(Objects.requireNonNull(first.stats()), site(first)),
            new Alike(cycle, all.size(), all.stream().allMatch(Stuck::certain), 1),
            Alike::and);
      }
    }
    found.entrySet().stream()
        .limit(Findings.MOST)
        .forEach(one -> describe(one.getKey().stats, one.getValue(), faults));
    return involved;
  }

  @SuppressWarnings("ReferenceEquality") // Its equals would compare every waiter of its lock.
  private static int indexOf(Stuck first, List<Stuck> cycle) {
    return (int) cycle.stream().takeWhile(one -> one != first).count();
  }

  /** Of the wait itself, so that a thread that has gone on and waits again makes another knot. */
  private static long fingerprint(Stuck one) {
    Waiter waiter = one.waiter();
    return waiter.since() * (2 * waiter.thread().id() + 1);
  }

  private static String site(Stuck one) {
    return Where.text(Where.site(one.waiter().place(), one.waiter().stack()));
  }

  /** Whether a cycle is waiting to be seen a second time. */
  boolean isUnsure(long now) {
    return firstSeen.values().stream().anyMatch(since -> now - since < CONFIRM_AFTER);
  }

  private void describe(LockStats stats, Alike alike, List<Fault> faults) {
    List<Stuck> listed = alike.cycle.subList(0, Math.min(alike.cycle.size(), MOST_LISTED));
    List<Waiter> waiters = listed.stream().map(Stuck::waiter).toList();
    if (!waiters.stream().allMatch(Waiter::stillWaits)) {
      return;
    }
    stacks.take(waiters);
    List<Where> calls =
        waiters.stream().map(one -> Where.of(places, one.place(), stacks.of(one))).toList();
    String message = DeadlockText.of(listed, alike.threads);
    faults.add(
        new Fault(
            FindingType.DEADLOCK,
            stats,
            alike.certain ? Confidence.CONFIRMED : Confidence.SUSPECTED,
            Fault.Basis.KNOWN_LINE,
            alike.count,
            calls.get(0),
            new Finding.Evidence(
                waiters.stream().map(one -> one.thread().name()).toList(),
                listed.stream().map(DeadlockText::lock).toList(),
                calls.stream().map(Where::stack).toList(),
                List.of(),
                List.of(),
                0),
            null,
            count -> count == 1 ? message : message + " There are " + count + " such deadlocks."));
  }
}
