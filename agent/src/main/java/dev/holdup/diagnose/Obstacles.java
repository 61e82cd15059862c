package dev.holdup.diagnose;

import dev.holdup.follow.Await;
import dev.holdup.follow.Followed;
import dev.holdup.follow.Reason;
import dev.holdup.follow.Target;
import dev.holdup.follow.Tie;
import dev.holdup.model.Kind;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitCounts;
import dev.holdup.permits.PermitHolder;
import dev.holdup.permits.ReturnPattern.Reach;
import dev.holdup.site.Cleanup;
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
  final WaitGraph<ThreadState> graph = new WaitGraph<>();

  /** The waits of the threads that are in somebody's way. */
  final Map<ThreadState, Stuck> waits = new HashMap<>();

  private final WaitingHolders returns;
  private final boolean firmOnly;

  /** Whether a running call stands for its permit even if no call has returned one yet. */
  private final boolean firstCalls;

  private final Map<ThreadState, Waiter> stopped = new HashMap<>();
  private boolean anyLeftOut;

  /** What is to be done for each waiter, once all holders are in the graph. */
  private record Line(ContendedLock lock, Consumer<Waiter> join) {}

  Obstacles(
      Scan scan, Followed followed, WaitingHolders returns, boolean firmOnly, boolean firstCalls) {
    this.firstCalls = firstCalls;
    this.returns = returns;
    this.firmOnly = firmOnly;
    IdentityHashMap<Target, WaitGraph.Node<ThreadState>> targets = new IdentityHashMap<>();
    Set<ThreadState> holding = new HashSet<>();
    scan.holders().forEach(holder -> holding.add(holder.thread()));
    List<Await> awaits =
        followed.awaits().values().stream().filter(await -> admits(await.tie())).toList();
    for (Await await : awaits) {
      stopped.put(await.waiter().thread(), await.waiter());
      targets.computeIfAbsent(
          await.target(),
          target -> {
            holding.addAll(target.holders());
            return graph.resource(target.holders(), target.reason().needsAnyOne());
          });
    }
    for (ContendedLock lock : scan.contended()) {
      for (Waiter waiter : lock.waiters()) {
        if (holding.contains(waiter.thread()) && stops(waiter, followed)) {
          stopped.put(waiter.thread(), waiter);
        }
      }
    }
    if (stopped.isEmpty()) {
      return;
    }
    for (Line line : lines(scan)) {
      for (Waiter waiter : line.lock.waiters()) {
        if (graph.isInTheWay(waiter.thread()) && stops(waiter, followed)) {
          line.join.accept(waiter);
        }
      }
    }
    awaits.forEach(
        await -> add(Stuck.in(await), Objects.requireNonNull(targets.get(await.target()))));
  }

  /** Whether a graph with the ties that are not firm would be any different. */
  boolean isAnyLeftOut() {
    return anyLeftOut;
  }

  private boolean admits(Tie tie) {
    boolean admitted = tie == Tie.FIRM || !firmOnly;
    anyLeftOut |= !admitted;
    return admitted;
  }

  /** A lock's timeout is how a program avoids a deadlock. A pool's is only how it fails in one. */
  private boolean stops(Waiter waiter, Followed followed) {
    return waiter.stopsItsThread()
        && !followed.awaits().containsKey(waiter.thread())
        && (!waiter.timed() || (waiter.kind() == Kind.POOL && admits(Tie.LOOSE)));
  }

  private List<Line> lines(Scan scan) {
    IdentityHashMap<Object, LimitReading> readings = new IdentityHashMap<>();
    scan.limits().forEach(reading -> readings.put(reading.limit(), reading));
    List<Line> lines = new ArrayList<>();
    for (ContendedLock lock : scan.contended()) {
      LimitReading limit = readings.get(lock.limit());
      if (limit != null) {
        boolean pool = limit.stats().kind == Kind.POOL;
        lines.add(new Line(lock, pool ? forPool(lock, limit) : forPermits(lock, limit)));
      } else if (lock.limit() == null) {
        lines.add(new Line(lock, forLock(lock)));
      }
    }
    return lines;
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
      if (holder.isOwned() && stopped.containsKey(holder.thread())) {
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
        add(Stuck.at(waiter, lock, Reason.UPGRADE), graph.resource(List.of(thread), false));
      } else if (waiter.kind() != Kind.READ_LOCK) {
        add(Stuck.at(waiter, lock, Reason.HELD), toOwn);
      } else if (writer == null || !queueOnly) {
        add(Stuck.at(waiter, lock, Reason.HELD), toRead);
      } else if (writer.since() < waiter.since() && !readers.contains(thread)) {
        add(Stuck.at(waiter, lock, Reason.WRITER_AHEAD), toRead);
      }
    };
  }

  private Consumer<Waiter> forPermits(ContendedLock lock, LimitReading limit) {
    WaitGraph.Node<ThreadState> permits = graph.resource(permitHolders(limit), true);
    boolean certain =
        limit.pattern().reach() == Reach.IN_CALL
            && limit.pattern().returnedInCall()
            && !limit.counts().estimated();
    return waiter -> {
      if (limit.counts().available() < waiter.permits()) {
        add(Stuck.at(waiter, lock, Reason.NO_PERMIT, certain, Tie.FIRM), permits);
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
    List<WaitingHolders.Lease> leases = new ArrayList<>();
    for (PermitHolder one : limit.holders()) {
      boolean running = one.call() == CallState.RUNNING;
      Waiter waiter = stopped.get(one.holder().thread());
      if (waiter == null || (running && !firstCalls && !limit.pattern().returnedInCall())) {
        return Set.of();
      }
      threads.add(waiter.thread());
      if (!running) {
        leases.add(new WaitingHolders.Lease(one.holder(), waiter));
      }
    }
    List<StackTraceElement> callers = limit.pattern().callers();
    return leases.isEmpty()
            || (!callers.isEmpty() && returns.of(leases, callers).isAtLeast(Cleanup.Level.LATER))
        ? threads
        : Set.of();
  }

  private Consumer<Waiter> forPool(ContendedLock lock, LimitReading limit) {
    List<WaitingHolders.Lease> loans = stoppedLoans(lock, limit);
    Cleanup cleanup = returns.of(loans, List.of());
    boolean unknownLimit = limit.counts().estimated();
    Tie tie = cleanup.isAtLeast(Cleanup.Level.ALWAYS) && !unknownLimit ? Tie.FIRM : Tie.LOOSE;
    if (!cleanup.isAtLeast(Cleanup.Level.LATER) || !admits(tie)) {
      return waiter -> {};
    }
    WaitGraph.Node<ThreadState> pool =
        graph.resource(loans.stream().map(one -> one.waiter().thread()).distinct().toList(), true);
    return waiter -> {
      // A pool whose limit is not known may only be slow to make another object.
      if (!unknownLimit || !waiter.timed()) {
        add(Stuck.at(waiter, lock, Reason.ALL_LENT, true, waiter.timed() ? Tie.LOOSE : tie), pool);
      }
    };
  }

  /** The loans whose return would let a waiter in, if all are known and all their threads wait. */
  private List<WaitingHolders.Lease> stoppedLoans(ContendedLock lock, LimitReading limit) {
    PermitCounts counts = limit.counts();
    // What a pool only counts, such as a throttle's permit, mostly goes back from another thread.
    if (counts.exhausted() == 0
        || limit.holders().stream().filter(one -> one.call().hasIdentity()).count()
            < counts.used()) {
      return List.of();
    }
    // With room left in the whole pool, it is one key or route that is full.
    List<Holder> holders =
        counts.available() > 0
            ? lock.holders()
            : limit.holders().stream().map(PermitHolder::holder).toList();
    List<WaitingHolders.Lease> loans = new ArrayList<>();
    for (Holder holder : holders) {
      Waiter waiter = stopped.get(holder.thread());
      if (waiter == null) {
        return List.of();
      }
      loans.add(new WaitingHolders.Lease(holder, waiter));
    }
    return loans;
  }
}
