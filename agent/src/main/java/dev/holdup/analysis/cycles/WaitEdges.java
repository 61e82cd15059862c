package dev.holdup.analysis.cycles;

import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the waits that only another waiting thread can end, for the search for cycles. */
final class WaitEdges {
  final CycleSearch<ThreadState> search = new CycleSearch<>();

  /** The waits of the threads that are in somebody's way. */
  final Map<ThreadState, WaitEdge> waits = new HashMap<>();

  private final WaitingHolders returns;
  private final boolean firmOnly;

  /** Whether a running call stands for its permit even if no call has returned one yet. */
  private final boolean firstCalls;

  private final Map<ThreadState, Waiter> stopped = new HashMap<>();
  private final Set<ThreadState> followed = new HashSet<>();
  private boolean anyLeftOut;

  WaitEdges(WaitGraph graph, WaitingHolders returns, boolean firmOnly, boolean firstCalls) {
    this.firstCalls = firstCalls;
    this.returns = returns;
    this.firmOnly = firmOnly;
    Set<ThreadState> holding = new HashSet<>();
    graph.holders().forEach(holder -> holding.add(holder.thread()));
    for (Resource resource : graph.followed()) {
      resource.waiters().forEach(waiter -> followed.add(waiter.thread()));
      List<WaitEdge> stuck =
          resource.waiters().stream()
              .map(
                  waiter ->
                      new WaitEdge(
                          waiter,
                          resource,
                          resource.reason(),
                          true,
                          resource
                              .certainty()
                              .weakest(waiter.timed() ? Certainty.LOOSE : Certainty.FIRM)))
              .filter(one -> admits(one.certainty()))
              .toList();
      if (!stuck.isEmpty()) {
        stuck.forEach(one -> stopped.put(one.waiter().thread(), one.waiter()));
        holding.addAll(resource.threads());
        CycleSearch.Node<ThreadState> node =
            search.resource(resource.threads(), resource.reason().needsAnyOne());
        stuck.forEach(one -> add(one, node));
      }
    }
    forEachStopped(
        graph, holding::contains, (lock, waiter) -> stopped.put(waiter.thread(), waiter));
    if (stopped.isEmpty()) {
      return;
    }
    // Only a thread that holds something can be in a cycle, so all holders go in before any waiter.
    Map<Limit, LimitReading> readings = new HashMap<>();
    graph.limits().forEach(reading -> readings.put(reading.limit(), reading));
    Map<Resource, Consumer<Waiter>> joiners = new HashMap<>();
    graph.contended().forEach(lock -> joiners.put(lock, joiner(lock, readings.get(lock.limit()))));
    forEachStopped(
        graph,
        search::isInTheWay,
        (lock, waiter) -> Objects.requireNonNull(joiners.get(lock)).accept(waiter));
  }

  private void forEachStopped(
      WaitGraph graph, Predicate<ThreadState> holds, BiConsumer<Resource, Waiter> action) {
    for (Resource lock : graph.contended()) {
      for (Waiter waiter : lock.waiters()) {
        if (holds.test(waiter.thread()) && stops(waiter)) {
          action.accept(lock, waiter);
        }
      }
    }
  }

  /** Whether a graph with the ties that are not firm would be any different. */
  boolean isAnyLeftOut() {
    return anyLeftOut;
  }

  private boolean admits(Certainty certainty) {
    boolean admitted = certainty == Certainty.FIRM || !firmOnly;
    anyLeftOut |= !admitted;
    return admitted;
  }

  /**
   * Whether this wait can be part of a cycle. A timeout on a lock is how a program avoids a
   * deadlock, so that wait cannot. A pool's timeout is only how a deadlocked program fails, so that
   * one can.
   */
  private boolean stops(Waiter waiter) {
    return waiter.stopsItsThread()
        && !followed.contains(waiter.thread())
        && (!waiter.timed() || (waiter.kind() == Kind.POOL && admits(Certainty.LOOSE)));
  }

  /** Adds the lock's holders to the search, and returns what adds one of its waiters. */
  private Consumer<Waiter> joiner(Resource lock, @Nullable LimitReading limit) {
    if (limit == null) {
      boolean stamped = lock.holders().stream().anyMatch(one -> one.state() == HoldState.HANDED_ON);
      return lock.limit() != null ? waiter -> {} : stamped ? forStamps(lock) : forLock(lock);
    }
    return lock.reason() == Reason.ALL_LENT ? forPool(lock, limit) : forPermits(lock, limit);
  }

  private void add(WaitEdge stuck, CycleSearch.Node<ThreadState> resource) {
    waits.putIfAbsent(stuck.waiter().thread(), stuck);
    search.waits(stuck.waiter().thread(), resource);
  }

  /** Holders that can run are left out: a lock's waiter is stuck if any one holder is. */
  private Consumer<Waiter> forLock(Resource lock) {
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
    CycleSearch.Node<ThreadState> toRead =
        search.resource(writer != null && queueOnly ? List.of(writer.thread()) : owners, false);
    CycleSearch.Node<ThreadState> toOwn =
        readers.isEmpty()
            ? toRead
            : search.resource(Stream.concat(owners.stream(), readers.stream()).toList(), false);
    return waiter -> {
      ThreadState thread = waiter.thread();
      if (owners.contains(thread)) {
        // It got the lock during the round.
        return;
      }
      if (waiter.kind() != Kind.READ_LOCK && readers.contains(thread)) {
        // Nobody else need have a part in this.
        add(
            new WaitEdge(waiter, lock, Reason.UPGRADE, true, Certainty.FIRM),
            search.resource(List.of(thread), false));
      } else if (waiter.kind() != Kind.READ_LOCK) {
        add(new WaitEdge(waiter, lock, Reason.HELD, true, Certainty.FIRM), toOwn);
      } else if (writer == null || !queueOnly) {
        add(new WaitEdge(waiter, lock, Reason.HELD, true, Certainty.FIRM), toRead);
      } else if (writer.since() < waiter.since() && !readers.contains(thread)) {
        add(new WaitEdge(waiter, lock, Reason.WRITER_AHEAD, true, Certainty.FIRM), toRead);
      }
    };
  }

  /**
   * Any thread may unlock a {@code StampedLock}, so its cycles are never firm, and never fail a
   * test.
   */
  private Consumer<Waiter> forStamps(Resource lock) {
    List<Holder> stuck =
        lock.holders().stream()
            .filter(
                one ->
                    (one.kind() == Kind.WRITE_LOCK || (one.kind() == Kind.READ_LOCK && one.exact()))
                        && stopped.containsKey(one.thread()))
            .toList();
    if (stuck.isEmpty() || firstCalls || !admits(Certainty.LOOSE)) {
      return waiter -> {};
    }
    CycleSearch.Node<ThreadState> stamps =
        search.resource(
            stuck.stream().flatMap(one -> Stream.ofNullable(one.thread())).distinct().toList(),
            false);
    boolean written = stuck.get(0).kind() == Kind.WRITE_LOCK;
    return waiter -> {
      if (written || waiter.kind() == Kind.WRITE_LOCK) {
        add(new WaitEdge(waiter, lock, Reason.HELD, false, Certainty.LOOSE), stamps);
      }
    };
  }

  private Consumer<Waiter> forPermits(Resource lock, LimitReading limit) {
    Set<ThreadState> holders = permitHolders(limit);
    // Until a call has returned its own permit, another thread may be the one to release it.
    boolean untried =
        !firstCalls
            && !limit.pattern().returnedInCall()
            && limit.holders().stream().anyMatch(one -> one.state() == HoldState.IN_CALL);
    Certainty certainty = untried ? Certainty.LOOSE : Certainty.FIRM;
    if (holders.isEmpty()
        || (untried && (!limit.judged() || mayBeGate(lock, holders)))
        || !admits(certainty)) {
      return waiter -> {};
    }
    CycleSearch.Node<ThreadState> permits = search.resource(holders, true);
    boolean certain =
        limit.pattern().reach() == Reach.IN_CALL
            && limit.pattern().returnedInCall()
            && !limit.counts().estimated();
    return waiter -> {
      if (limit.counts().available() < waiter.permits()) {
        add(new WaitEdge(waiter, lock, Reason.NO_PERMIT, certain, certainty), permits);
      }
    };
  }

  /** A thread that has shut a gate waits at it for another to open it. */
  private static boolean mayBeGate(Resource lock, Set<ThreadState> holders) {
    return holders.size() == 1
        && lock.waiters().stream().anyMatch(waiter -> holders.contains(waiter.thread()));
  }

  /**
   * The holders, if they have every permit that is out, and each in a call that would return it.
   */
  private Set<ThreadState> permitHolders(LimitReading limit) {
    if (limit.pattern().reach() == Reach.ANYWHERE
        || Holder.permits(limit.holders()) < limit.counts().used()) {
      return Set.of();
    }
    Set<ThreadState> threads = new LinkedHashSet<>();
    List<WaitingHolders.Lease> leases = new ArrayList<>();
    for (Holder one : limit.holders()) {
      boolean running = one.state() == HoldState.IN_CALL;
      Waiter waiter = stopped.get(one.thread());
      if (waiter == null) {
        return Set.of();
      }
      threads.add(waiter.thread());
      if (!running) {
        leases.add(new WaitingHolders.Lease(one, waiter));
      }
    }
    List<StackTraceElement> callers = limit.pattern().callers();
    return leases.isEmpty()
            || (!callers.isEmpty() && returns.of(leases, callers).isAtLeast(Cleanup.Level.LATER))
        ? threads
        : Set.of();
  }

  private Consumer<Waiter> forPool(Resource lock, LimitReading limit) {
    List<WaitingHolders.Lease> loans = stoppedLoans(lock, limit);
    Cleanup cleanup = returns.of(loans, List.of());
    boolean unknownLimit = limit.counts().estimated();
    // What a pool only counts, such as a throttle's permit, mostly goes back from another thread.
    boolean counted = loans.stream().anyMatch(loan -> !loan.holder().state().hasIdentity());
    Certainty certainty =
        cleanup.isAtLeast(Cleanup.Level.ALWAYS) && !unknownLimit && !counted
            ? Certainty.FIRM
            : Certainty.LOOSE;
    if (!cleanup.isAtLeast(counted ? Cleanup.Level.ALWAYS : Cleanup.Level.LATER)
        || !admits(certainty)) {
      return waiter -> {};
    }
    CycleSearch.Node<ThreadState> pool =
        search.resource(loans.stream().map(one -> one.waiter().thread()).distinct().toList(), true);
    return waiter -> {
      // A pool whose limit is not known may only be slow to make another object.
      if (!unknownLimit || !waiter.timed()) {
        add(
            new WaitEdge(
                waiter, lock, Reason.ALL_LENT, true, waiter.timed() ? Certainty.LOOSE : certainty),
            pool);
      }
    };
  }

  /** The loans whose return would let a waiter in, if all are known and all their threads wait. */
  private List<WaitingHolders.Lease> stoppedLoans(Resource lock, LimitReading limit) {
    PermitCounts counts = limit.counts();
    if (counts.exhausted() == 0 || Holder.permits(limit.holders()) < counts.used()) {
      return List.of();
    }
    // With room left in the whole pool, it is one key or route that is full.
    List<Holder> holders = counts.available() > 0 ? lock.holders() : limit.holders();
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
