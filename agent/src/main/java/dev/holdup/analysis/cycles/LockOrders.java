package dev.holdup.analysis.cycles;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.record.events.Event;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds locks that different threads take in opposite orders, before they ever deadlock. */
public final class LockOrders implements Detector {
  private static final long SWEEP_PERIOD = 30 * Clock.SECONDS;

  private static final List<Operation> TAKING =
      List.of(Operation.METHOD, Operation.BLOCK, Operation.LOCK, Operation.ACQUIRE);

  /** One order: who took which lock under which, and the names of all that it held. */
  private record Order(LockStats outer, LockStats inner, Call call, List<String> held) {}

  private final Places places;
  private final OrderGraph<Order> graph = new OrderGraph<>();
  private long nextSweep;

  public LockOrders(Places places) {
    this.places = places;
  }

  /** The opposite orders among these nestings alone. */
  public static List<Cycle> among(Places places, List<Event.Nesting> nestings) {
    LockOrders orders = new LockOrders(places);
    nestings.forEach(orders::add);
    return orders
        .cycles()
        .map(
            cycle ->
                new Cycle(
                    FindingType.LOCK_ORDER,
                    orders.describe(cycle).message().apply(1),
                    cycle.stream()
                        .map(one -> new Cycle.Step(one.inner, one.inner.name, one.call))
                        .toList(),
                    List.of()))
        .toList();
  }

  private Stream<List<Order>> cycles() {
    return graph.recurring().stream().filter(cycle -> !mayShareUnrecordedLock(cycle));
  }

  @Override
  public void take(Event event, Verdicts verdicts) {
    if (event instanceof Event.Nesting nesting) {
      add(nesting);
    }
  }

  private void add(Event.Nesting nesting) {
    List<Event.Held> held = nesting.locks().subList(0, nesting.locks().size() - 1);
    Event.Held inner = nesting.locks().get(held.size());
    List<OrderGraph.Use> uses = new ArrayList<>(held.size());
    List<String> names = new ArrayList<>(held.size() + 1);
    for (Event.Held outer : held) {
      if (outer.lock() == inner.lock()) {
        return;
      }
      uses.add(use(outer));
      names.add(outer.stats().key);
    }
    names.add(inner.stats().key);
    for (Event.Held outer : held) {
      // A semaphore of one permit keeps others out, but whoever took it may not be its holder.
      if (outer.stats().kind != Kind.SEMAPHORE) {
        Order order = new Order(outer.stats(), inner.stats(), nesting.call(), names);
        graph.add(
            nesting.threadId(),
            uses,
            outer.lock(),
            use(inner),
            order,
            nesting.time(),
            nesting.latest());
      }
    }
  }

  private static OrderGraph.Use use(Event.Held held) {
    return new OrderGraph.Use(held.lock(), held.stats().kind == Kind.READ_LOCK);
  }

  @Override
  public void inspect(WaitGraph waits, Verdicts verdicts) {
    long now = waits.now();
    cycles().map(this::describe).forEach(verdicts.happened::add);
    if (now >= nextSweep || graph.size() > 2 * OrderGraph.MOST_EDGES) {
      nextSweep = now + SWEEP_PERIOD;
      graph.sweep();
    }
  }

  /** A hot lock, or one taken before an attach, may guard both orders without being recorded. */
  private boolean mayShareUnrecordedLock(List<Order> cycle) {
    Set<String> seen = new HashSet<>();
    int unknown = 0;
    for (Order order : cycle) {
      CallStack stack = order.call.stack();
      if (stack == null) {
        unknown++;
        continue;
      }
      Set<String> unrecorded = new HashSet<>();
      for (StackTraceElement frame : stack.frames()) {
        for (Operation operation : TAKING) {
          for (Place place : places.in(frame, operation)) {
            if (frame.getLineNumber() < 0 || place.wasEverHot()) {
              unrecorded.add(place.site.lock());
            }
          }
        }
      }
      order.held.forEach(unrecorded::remove);
      for (String name : unrecorded) {
        if (!seen.add(name)) {
          return true;
        }
      }
    }
    // An order with no stack may have been under any lock.
    return unknown > (seen.isEmpty() ? 1 : 0);
  }

  private Fault describe(List<Order> found) {
    // Starts at the same order each time, so that the finding stays one.
    List<Order> cycle = new ArrayList<>(found);
    Order first =
        Collections.min(
            found,
            Comparator.comparing(order -> order.inner.name + Where.of(places, order.call).site()));
    Collections.rotate(cycle, -found.indexOf(first));
    List<Where> calls = cycle.stream().map(order -> Where.of(places, order.call)).toList();
    StringBuilder text =
        new StringBuilder(
            "The same locks were taken in opposite orders, again and again, with no timeout and no common outer lock:");
    for (int i = 0; i < cycle.size(); i++) {
      Order order = cycle.get(i);
      text.append(i == 0 ? " \"" : "; \"")
          .append(order.call.thread())
          .append("\" took ")
          .append(order.inner.name);
      text.append(" under ")
          .append(order.outer == order.inner ? "another of that name" : order.outer.name);
      text.append(" at ").append(calls.get(i).site());
    }
    String message =
        text
            + ". If these ever overlap, they deadlock. "
            + DeadlockText.orderAdvice(
                cycle.stream().allMatch(order -> order.outer.name.equals(order.inner.name)));
    return new Fault(
        FindingType.LOCK_ORDER,
        first.inner,
        Confidence.SUSPECTED,
        Fault.SiteProof.KNOWN_LINE,
        1,
        calls.get(0),
        new Finding.Evidence(
            cycle.stream().map(order -> order.call.thread()).toList(),
            cycle.stream().map(order -> order.inner.name).toList(),
            List.of(),
            calls.stream().map(Where::stack).toList(),
            List.of(),
            List.of(),
            0),
        found.get(0).call.trace(),
        count -> message);
  }
}
