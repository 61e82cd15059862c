package dev.holdup.analysis.profile;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.record.events.Timings;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.Blame;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.BlockingHold;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Charges waiting time to the code that holds the lock meanwhile. Each look charges the time since
 * the last one, and the waiter charges the rest as its wait ends, so the blame adds up to the wait.
 * Looks come less often as a wait ages.
 */
public final class Attribution {
  private static final long SOONEST = 8 * Clock.MILLIS;
  private static final long LATEST = 250 * Clock.MILLIS;

  /** Nobody is to blame for a wait on a signal, so it needs hardly any looks. */
  private static final long LATEST_FOR_A_SIGNAL = 25 * Clock.SECONDS;

  private static final long LONGEST_BETWEEN_SCANS = 20 * Clock.SECONDS;
  private static final long LISTED_AFTER = 100 * Clock.MILLIS;

  /** A hold that is younger will probably be over before a stack could be taken. */
  private static final long YOUNGEST_HOLD = 50 * Clock.MILLIS;

  private static final int MOST_HOLDERS = 64;
  private static final Blame.Share[] NOBODY = {new Blame.Share(StatsTable.OTHER, 1)};

  private final StatsTable table;
  private final Places places;
  private final Timings timings;
  private final StackCache stacks;

  private long lastRound;

  public Attribution(StatsTable table, Places places, Timings timings, StackCache stacks) {
    this.table = table;
    this.places = places;
    this.timings = timings;
    this.stacks = stacks;
  }

  /** Charges the rejections since the last call. It needs a graph that has every hold. */
  public void chargeRejections(WaitGraph graph) {
    Map<LockStats, List<Holder>> rejecting = new HashMap<>();
    for (Holder holder : graph.holders()) {
      LockStats stats = holder.stats();
      if (stats != null
          && stats.hasUnblamedRejections()
          && (holder.place() != null || holder.stack() != null)) {
        rejecting.computeIfAbsent(stats, any -> new ArrayList<>()).add(holder);
      }
    }
    // A rejected caller has not waited, so it counts as `slow`; all together as one waiter at most.
    long most = Math.min(graph.now() - lastRound, LONGEST_BETWEEN_SCANS);
    for (LockStats stats : table.all()) {
      long nanos = Math.min(most, stats.takeUnblamedRejections() * timings.slowNanos);
      List<Holder> holders = rejecting.get(stats);
      if (holders != null && (stats.kind.hasPermits() || stats.isApplications())) {
        stats.blame.charge(shares(holders.stream().limit(MOST_HOLDERS).toList()), nanos);
      }
    }
    lastRound = graph.now();
  }

  public void chargeWaits(WaitGraph graph) {
    List<Resource> contended = graph.contended();
    long now = graph.now();
    findCallers(contended, now);
    for (Resource lock : contended) {
      List<Holder> holders =
          lock.holders().stream()
              .sorted(Comparator.comparingLong(Holder::since))
              .limit(MOST_HOLDERS)
              .toList();
      Blame.Share[] shares =
          holders.stream().allMatch(Holder::isUnexamined) ? null : shares(holders);
      long heldSince = shares != null && holders.get(0).isRecorded() ? holders.get(0).since() : 0;
      boolean slow = timings.spans && now - lock.oldestWait() >= timings.slowNanos / 2;
      BlockingHold oldest = slow ? markBlocking(holders, lock.waiters().size()) : null;
      for (Waiter waiter : lock.waiters()) {
        if (!waiter.pending().isOver()) {
          charge(waiter, shares, heldSince, now);
          look(waiter, oldest, now);
        }
      }
    }
    takeStacks(contended, now);
  }

  /**
   * Takes the stacks of threads that hold a library's lock, to find the application's code above
   * it.
   */
  private void findCallers(List<Resource> contended, long now) {
    stacks.take(
        contended.stream()
            .flatMap(lock -> lock.holders().stream().limit(2))
            .filter(holder -> holder.stack() == null && now - holder.since() >= YOUNGEST_HOLD)
            .filter(holder -> holder.place() != null && !holder.place().application)
            .flatMap(holder -> Stream.ofNullable(Wanted.of(holder))),
        Need.SAMPLE);
  }

  /** The oldest waiters are the ones that get listed, and some have no site without a stack. */
  private void takeStacks(List<Resource> contended, long now) {
    List<Waiter> oldest =
        contended.stream()
            .flatMap(lock -> lock.waiters().stream())
            .filter(waiter -> waiter.stats() != null && waiter.stack() == null)
            .filter(waiter -> waiter.place() == null || waiter.place().wrapper)
            .filter(waiter -> now - waiter.since() >= LISTED_AFTER)
            .sorted(Comparator.comparingLong(Waiter::since))
            .limit(MOST_HOLDERS)
            .toList();
    stacks.takeOf(oldest.stream(), Need.WAITER);
    for (Waiter waiter : oldest) {
      Optional.ofNullable(stacks.of(waiter)).ifPresent(waiter.pending()::stack);
    }
  }

  /**
   * Divides the time since the last look between those who held then and those who hold now: where
   * the oldest present hold began, if that was in between, and else in half.
   */
  private static void charge(
      Waiter waiter, Blame.Share @Nullable [] shares, long heldSince, long now) {
    Wait wait = waiter.pending();
    LockStats stats = waiter.stats();
    Blame.Share[] before = wait.shares();
    Blame.Share[] current = shares != null ? shares : before;
    if (stats != null
        && stats.hasHolds()
        && waiter.counted()
        && (current != null || now - wait.since > LATEST)) {
      current = current != null ? current : NOBODY;
      long nanos = wait.takeUnblamed(now);
      long present = now - heldSince < nanos ? Math.max(0, now - heldSince) : nanos / 2;
      stats.blame.charge(before != null ? before : first(wait, current), nanos - present);
      stats.blame.charge(current, present);
      wait.shares(current);
    }
  }

  /** Who held as the wait began, if that hold has ended before any look could see it. */
  private static Blame.Share[] first(Wait wait, Blame.Share[] otherwise) {
    Hold hold = wait.firstHold();
    String function = hold != null && hold.isOver() ? wait.firstFunction() : null;
    return function != null ? new Blame.Share[] {new Blame.Share(function, 1)} : otherwise;
  }

  private void look(Waiter waiter, @Nullable BlockingHold oldest, long now) {
    Wait wait = waiter.pending();
    long age = now - wait.since;
    LockStats stats = waiter.stats();
    boolean signal = stats != null && stats.isSignal();
    if (wait.isDueForALook(now)) {
      wait.lookAgainAt(
          now + (signal ? LATEST_FOR_A_SIGNAL : Math.max(SOONEST, Math.min(age / 10, LATEST))));
    }
    // A later hold takes the place of the first only once it has filled half of the wait.
    BlockingHold earlier = wait.behind();
    if (oldest != null
        && (earlier == null || (earlier.since != oldest.since && now - oldest.since > age / 2))) {
      wait.behind(oldest);
    }
  }

  /**
   * Divides a wait among these holders. Behind a library only a stack shows whose code holds, so
   * the holds that have a stack stand for the rest.
   */
  private Blame.Share[] shares(List<Holder> holders) {
    Map<String, Long> parts = new HashMap<>();
    LockStats stats = holders.get(0).stats();
    for (Holder holder : holders) {
      Place place = holder.place();
      CallStack stack =
          place == null || place.application ? holder.stack() : stacks.acquire(holder);
      StackTraceElement site = Where.own(place, stack);
      boolean wrapped = place == null ? holder.kind() == Kind.POOL : place.wrapper;
      if (!wrapped || stack != null) {
        String function = site == null ? StatsTable.OTHER : places.function(site);
        parts.merge(function, holder.kind() == Kind.SEMAPHORE ? holder.count() : 1, Long::sum);
        if (stats != null && (wrapped || holder.kind() == Kind.POOL)) {
          stats.likelyHolder(function);
        }
      }
    }
    if (parts.isEmpty()) {
      parts.put(stats == null ? StatsTable.OTHER : stats.likelyHolder(), 1L);
    }
    return Blame.shares(parts);
  }

  /** Tells each hold that it is in the way, and returns the oldest, with its thread's stack. */
  @SuppressWarnings("ReferenceEquality") // Holds are identities.
  private @Nullable BlockingHold markBlocking(List<Holder> holders, int waiters) {
    BlockingHold oldest = null;
    for (Holder holder : holders) {
      BlockingHold blocking = blocking(holder);
      blocking.seenBlocking(waiters);
      Hold hold = holder.hold();
      if (oldest == null && blocking.holding() == null && hold != null) {
        CallStack stack =
            holder.thread() == null ? null : stacks.fresh(holder.thread(), Need.DETAIL);
        if (stack != null && !hold.isOver() && hold.blocking() == blocking) {
          blocking.holding(stack);
        }
      }
      oldest = oldest == null ? blocking : oldest;
    }
    return oldest;
  }

  private static BlockingHold blocking(Holder holder) {
    Hold hold = holder.hold();
    ThreadState thread = holder.thread();
    BlockingHold known = hold != null ? hold.blocking() : thread == null ? null : thread.blocking();
    if (known != null && known.since == holder.since()) {
      return known;
    }

    BlockingHold blocking = new BlockingHold(holder.since(), holder.acquire());
    if (hold != null) {
      hold.blocking(blocking);
    }
    return blocking;
  }
}
