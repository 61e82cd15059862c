package dev.holdup.diagnose;

import dev.holdup.model.Kind;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitHolder;
import dev.holdup.permits.ReturnPattern.Reach;
import dev.holdup.site.CallStack;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns a scan into the graph of who stands in whose way. */
final class Obstacles {
  /** So many holders of leases have their stacks checked, and stand for any others. */
  private static final int LEASES_CHECKED = 32;

  /** Fewer than these say too little about holders that have no stack. */
  private static final int FEWEST_FOR_OTHERS = 8;

  final WaitGraph<ThreadState> graph = new WaitGraph<>();

  /** The waits of the threads that are in somebody's way. */
  final Map<ThreadState, Stuck> waits = new HashMap<>();

  private final WaitStacks stacks;
  private final Map<ThreadState, Waiter> untimed = new HashMap<>();

  /** What is to be done for each waiter, once all holders are in the graph. */
  private record Line(ContendedLock lock, Consumer<Waiter> join) {}

  Obstacles(Scan scan, WaitStacks stacks) {
    this.stacks = stacks;
    Set<ThreadState> holding = new HashSet<>();
    scan.holders().forEach(holder -> holding.add(holder.thread()));
    for (ContendedLock lock : scan.contended()) {
      for (Waiter waiter : lock.waiters()) {
        if (!waiter.timed() && holding.contains(waiter.thread())) {
          untimed.put(waiter.thread(), waiter);
        }
      }
    }
    if (untimed.isEmpty()) {
      return;
    }
    IdentityHashMap<Object, LimitReading> readings = new IdentityHashMap<>();
    scan.limits().forEach(reading -> readings.put(reading.limit(), reading));
    List<Line> lines = new ArrayList<>();
    for (ContendedLock lock : scan.contended()) {
      LimitReading limit = readings.get(lock.limit());
      if (limit != null) {
        lines.add(new Line(lock, forPermits(lock, limit)));
      } else if (lock.limit() == null) {
        lines.add(new Line(lock, forLock(lock)));
      }
    }
    for (Line line : lines) {
      for (Waiter waiter : line.lock.waiters()) {
        if (!waiter.timed() && graph.isInTheWay(waiter.thread())) {
          line.join.accept(waiter);
        }
      }
    }
  }

  private void add(Stuck stuck, WaitGraph.Node<ThreadState> resource) {
    waits.putIfAbsent(stuck.waiter().thread(), stuck);
    graph.waits(stuck.waiter().thread(), resource);
  }

  /** Holders that can run are left out: a lock's waiter is stuck if any one holder is. */
  private Consumer<Waiter> forLock(ContendedLock lock) {
    Set<ThreadState> readers = new LinkedHashSet<>();
    Set<ThreadState> owners = new LinkedHashSet<>();
    for (Holder holder : lock.holders()) {
      if (holder.isOwned() && untimed.containsKey(holder.thread())) {
        (holder.kind() == Kind.READ_LOCK ? readers : owners).add(holder.thread());
      }
    }
    if (readers.isEmpty() && owners.isEmpty()) {
      return waiter -> {};
    }
    // All writers wait for the same holders, so the first stands for the rest.
    Waiter writer =
        lock.waiters().stream()
            .filter(one -> one.kind() == Kind.WRITE_LOCK && !one.timed())
            .min(Comparator.comparingLong(Waiter::since))
            .orElse(null);
    boolean queueOnly = owners.isEmpty() && writer != null;
    WaitGraph.Node<ThreadState> toRead =
        graph.resource(writer != null && queueOnly ? List.of(writer.thread()) : owners, false);
    WaitGraph.Node<ThreadState> toOwn =
        readers.isEmpty()
            ? toRead
            : graph.resource(Stream.concat(owners.stream(), readers.stream()).toList(), false);
    return waiter -> {
      ThreadState thread = waiter.thread();
      if (owners.contains(thread)) {
        // It got the lock during the scan.
        return;
      }
      if (waiter.kind() != Kind.READ_LOCK && readers.contains(thread)) {
        // Nobody else need have a part in this.
        add(
            new Stuck(waiter, lock, Stuck.Reason.UPGRADE, true),
            graph.resource(List.of(thread), false));
      } else if (waiter.kind() != Kind.READ_LOCK) {
        add(new Stuck(waiter, lock, Stuck.Reason.HELD, true), toOwn);
      } else if (writer == null || !queueOnly) {
        add(new Stuck(waiter, lock, Stuck.Reason.HELD, true), toRead);
      } else if (writer.since() < waiter.since() && !readers.contains(thread)) {
        add(new Stuck(waiter, lock, Stuck.Reason.WRITER_AHEAD, true), toRead);
      }
    };
  }

  private Consumer<Waiter> forPermits(ContendedLock lock, LimitReading limit) {
    WaitGraph.Node<ThreadState> permits = graph.resource(permitHolders(limit), true);
    boolean certain = limit.pattern().reach() == Reach.IN_CALL && !limit.counts().estimated();
    return waiter -> {
      if (limit.counts().available() < waiter.permits()) {
        add(new Stuck(waiter, lock, Stuck.Reason.NO_PERMIT, certain), permits);
      }
    };
  }

  /**
   * The holders, if they have every permit that is out, and each in a call that would return it.
   */
  private Set<ThreadState> permitHolders(LimitReading limit) {
    if (limit.pattern().reach() == Reach.ANYWHERE
        || PermitHolder.permits(limit.holders()) < limit.counts().used()) {
      return Set.of();
    }
    Set<ThreadState> threads = new LinkedHashSet<>();
    List<Holder> leases = new ArrayList<>();
    for (PermitHolder one : limit.holders()) {
      boolean running = one.call() == CallState.RUNNING;
      if (!untimed.containsKey(one.holder().thread())
          || (running && !limit.pattern().returnedInCall())) {
        return Set.of();
      }
      threads.add(one.holder().thread());
      if (!running) {
        leases.add(one.holder());
      }
    }
    return leases.isEmpty() || areStillInUse(leases, limit.pattern().callers())
        ? threads
        : Set.of();
  }

  /** Whether each lease's thread waits further down the method that would give it back. */
  private boolean areStillInUse(List<Holder> leases, List<StackTraceElement> callers) {
    // Two leases of a thread with one stack, or with none, may be from a call that has ended.
    Set<List<Long>> calls = new HashSet<>();
    List<Holder> checked = new ArrayList<>();
    for (Holder lease : leases) {
      CallStack acquire = lease.stack();
      long thread = waiter(lease).thread().id();
      if (!calls.add(List.of(thread, acquire == null ? 0 : acquire.fingerprint()))) {
        return false;
      }
      if (acquire != null && checked.size() < LEASES_CHECKED) {
        checked.add(lease);
      }
    }
    if (callers.isEmpty() || checked.size() < Math.min(leases.size(), FEWEST_FOR_OTHERS)) {
      return false;
    }
    stacks.take(checked.stream().map(this::waiter).toList());
    return checked.stream()
        .allMatch(
            lease -> {
              CallStack now = stacks.of(waiter(lease));
              StackTraceElement caller =
                  now == null ? null : Objects.requireNonNull(lease.stack()).sharedCaller(now);
              return caller != null && CallStack.isAmong(caller, callers);
            });
  }

  private Waiter waiter(Holder holder) {
    return Objects.requireNonNull(untimed.get(holder.thread()));
  }
}
