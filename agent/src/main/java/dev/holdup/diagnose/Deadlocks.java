package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.model.Confidence;
import dev.holdup.model.Finding;
import dev.holdup.model.FindingType;
import dev.holdup.model.Kind;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitHolder;
import dev.holdup.permits.ReturnPattern.Reach;
import dev.holdup.site.CallStack;
import dev.holdup.site.Places;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds threads that wait for each other. A scan is not atomic, so a cycle must be seen twice. */
final class Deadlocks {
  private static final long CONFIRM_AFTER = 100 * Clock.MILLIS;
  private static final int MOST_LISTED = 32;
  private static final int MOST_TOLD = 4;

  /** A wait in a cycle, and whether its holders are known to be the only way out of it. */
  private record Stuck(Waiter waiter, ContendedLock lock, boolean certain) {
    @Nullable LockStats stats() {
      LockStats named = waiter.stats() != null ? waiter.stats() : lock.stats();
      return named != null || lock.holders().isEmpty() ? named : lock.holders().get(0).stats();
    }
  }

  private record WaitId(long thread, long since) {}

  private final Places places;
  private final ThreadStacks stacks;

  /** When each cycle was first seen. */
  private Map<Set<WaitId>, Long> firstSeen = new HashMap<>();

  private final Map<WaitId, CallStack> waitStacks = new HashMap<>();

  Deadlocks(Places places, ThreadStacks stacks) {
    this.places = places;
    this.stacks = stacks;
  }

  /** Adds the deadlocks. Returns the threads that are in a cycle, seen twice or not yet. */
  Set<ThreadState> find(Scan scan, List<Fault> faults) {
    Map<ThreadState, Waiter> untimed = new HashMap<>();
    scan.contended().stream()
        .flatMap(lock -> lock.waiters().stream())
        .filter(waiter -> !waiter.timed())
        .forEach(waiter -> untimed.put(waiter.thread(), waiter));
    waitStacks
        .keySet()
        .retainAll(untimed.values().stream().map(Deadlocks::id).collect(Collectors.toSet()));
    IdentityHashMap<Object, LimitReading> readings = new IdentityHashMap<>();
    scan.limits().forEach(reading -> readings.put(reading.limit(), reading));

    WaitGraph<ThreadState> graph = new WaitGraph<>();
    Map<ThreadState, Stuck> waits = new HashMap<>();
    for (ContendedLock lock : scan.contended()) {
      LimitReading limit = readings.get(lock.limit());
      List<ThreadState> permitHolders = limit == null ? List.of() : permitHolders(limit, untimed);
      boolean certain =
          limit == null
              || (limit.pattern().reach() == Reach.IN_CALL && !limit.counts().estimated());
      for (Waiter waiter : lock.waiters()) {
        boolean permits = waiter.kind() == Kind.SEMAPHORE;
        if (!waiter.timed()
            && (!permits || (limit != null && limit.counts().available() < waiter.permits()))) {
          waits.put(waiter.thread(), new Stuck(waiter, lock, certain));
          graph.add(waiter.thread(), permits ? permitHolders : lockHolders(lock, waiter), permits);
        }
      }
    }

    Set<ThreadState> involved = new HashSet<>();
    Map<Set<WaitId>, Long> before = firstSeen;
    firstSeen = new HashMap<>();
    for (List<ThreadState> knot : graph.knots()) {
      List<Stuck> cycle = knot.stream().map(waits::get).filter(Objects::nonNull).toList();
      Set<WaitId> id = cycle.stream().map(one -> id(one.waiter)).collect(Collectors.toSet());
      long since = before.getOrDefault(id, scan.now());
      firstSeen.put(id, since);
      involved.addAll(knot);
      Fault fault = scan.now() - since >= CONFIRM_AFTER ? describe(cycle) : null;
      if (fault != null) {
        faults.add(fault);
      }
    }
    return involved;
  }

  private static WaitId id(Waiter waiter) {
    return new WaitId(waiter.thread().id(), waiter.since());
  }

  /** Whether a cycle is waiting to be seen a second time. */
  boolean isUnsure(long now) {
    return firstSeen.values().stream().anyMatch(since -> now - since < CONFIRM_AFTER);
  }

  @SuppressWarnings("ReferenceEquality") // States are identities.
  private static List<ThreadState> lockHolders(ContendedLock lock, Waiter waiter) {
    List<ThreadState> threads = new ArrayList<>();
    for (Holder holder : lock.holders()) {
      ThreadState thread = holder.thread();
      boolean reads = holder.kind() == Kind.READ_LOCK;
      // Only a reader that asks for the write lock can wait for itself.
      if (thread != null && (reads ? waiter.kind() != Kind.READ_LOCK : thread != waiter.thread())) {
        threads.add(thread);
      }
    }
    if (threads.isEmpty() && waiter.kind() == Kind.READ_LOCK) {
      // A reader queues behind a writer that came first.
      for (Waiter other : lock.waiters()) {
        if (other.kind() == Kind.WRITE_LOCK && other.since() < waiter.since()) {
          threads.add(other.thread());
        }
      }
    }
    return threads;
  }

  /**
   * The holders, if they have every permit that is out, and each in a call that would return it.
   */
  private List<ThreadState> permitHolders(LimitReading limit, Map<ThreadState, Waiter> untimed) {
    List<PermitHolder> holders = limit.holders();
    boolean allWait = holders.stream().allMatch(one -> untimed.containsKey(one.holder().thread()));
    long permits = PermitHolder.permits(holders);
    if (!allWait || permits < limit.counts().used() || limit.pattern().reach() == Reach.ANYWHERE) {
      return List.of();
    }
    Set<ThreadState> threads = new LinkedHashSet<>();
    Set<List<Long>> leases = new HashSet<>();
    for (PermitHolder one : holders) {
      Waiter waiter = Objects.requireNonNull(untimed.get(one.holder().thread()));
      CallStack acquire = one.holder().stack();
      // Two leases with one stack are from two calls, of which the first has ended.
      boolean running =
          one.call() == CallState.RUNNING
              ? limit.pattern().returnedInCall()
              : acquire != null
                  && leases.add(List.of(waiter.thread().id(), acquire.fingerprint()))
                  && isInItsCaller(acquire, waiter, limit.pattern().callers());
      if (!running) {
        return List.of();
      }
      threads.add(waiter.thread());
    }
    return List.copyOf(threads);
  }

  /** Whether the thread waits further down the method that would give this lease back. */
  private boolean isInItsCaller(CallStack acquire, Waiter waiter, List<StackTraceElement> callers) {
    CallStack now = callers.isEmpty() ? null : stack(waiter);
    StackTraceElement caller = now == null ? null : acquire.sharedCaller(now);
    return caller != null && CallStack.isAmong(caller, callers);
  }

  private @Nullable Fault describe(List<Stuck> whole) {
    // Starts at the same wait each time, so that the finding stays one.
    Stuck first =
        whole.stream()
            .filter(one -> one.stats() != null)
            .min(
                Comparator.comparing(
                        (Stuck one) -> !Objects.requireNonNull(one.stats()).isApplications())
                    .thenComparing(one -> Where.text(Where.site(one.waiter.place(), null)))
                    .thenComparingLong(one -> one.waiter.thread().id()))
            .orElse(null);
    LockStats stats = first == null ? null : first.stats();
    if (stats == null) {
      return null;
    }
    List<Stuck> cycle = new ArrayList<>(whole);
    Collections.rotate(cycle, -whole.indexOf(first));
    List<String> threads = new ArrayList<>();
    List<String> locks = new ArrayList<>();
    List<Where> calls = new ArrayList<>();
    for (Stuck one : cycle.subList(0, Math.min(cycle.size(), MOST_LISTED))) {
      LockStats its = one.stats();
      threads.add(one.waiter.thread().name());
      locks.add(its == null ? "an unnamed lock" : its.name);
      calls.add(Where.of(places, one.waiter.place(), stack(one.waiter)));
    }
    String message = message(cycle, threads, locks);
    return new Fault(
        FindingType.DEADLOCK,
        stats,
        cycle.stream().allMatch(Stuck::certain) ? Confidence.CONFIRMED : Confidence.SUSPECTED,
        Fault.Basis.KNOWN_LINE,
        1,
        calls.get(0),
        new Finding.Evidence(
            threads, locks, calls.stream().map(Where::stack).toList(), List.of(), List.of(), 0),
        null,
        count -> message);
  }

  private static String message(List<Stuck> cycle, List<String> threads, List<String> locks) {
    StringBuilder text = new StringBuilder(Fault.counted(cycle.size(), "thread"));
    text.append(cycle.size() == 1 ? " waits for itself" : " wait for each other")
        .append(" with no timeout:");
    for (int i = 0; i < Math.min(threads.size(), MOST_TOLD); i++) {
      text.append(i == 0 ? " \"" : "; \"")
          .append(threads.get(i))
          .append("\" waits for ")
          .append(locks.get(i));
      text.append(", held by \"").append(threads.get((i + 1) % threads.size())).append('"');
    }
    text.append(threads.size() > MOST_TOLD ? "; and so on." : ".");
    boolean permits = cycle.stream().anyMatch(one -> one.waiter.kind() == Kind.SEMAPHORE);
    return text.append(
            permits
                ? " Do not wait for a permit while holding one, or wait with a timeout."
                : " Take these locks in one order everywhere, or with a timeout.")
        .toString();
  }

  private @Nullable CallStack stack(Waiter waiter) {
    return waiter.stack() != null
        ? waiter.stack()
        : waitStacks.computeIfAbsent(id(waiter), any -> stacks.asEvidence(waiter.thread()));
  }
}
