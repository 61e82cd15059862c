package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitHolder;
import dev.holdup.permits.ReturnPattern.Reach;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Places;
import dev.holdup.site.Site.Operation;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the permits that do not come back.
 *
 * <p>A permit that is in a call has a known line and age. So has an object that a pool has lent,
 * and a permit that is handed on, for as long as no permit of its name has come back from outside
 * its call. Otherwise all that is known is that so many have been out for so long, and the lines
 * that may have taken them are candidates.
 */
final class PermitLeaks {
  /** So many calls must have kept their permits for that to count as piling up. */
  private static final int A_PILE = 3;

  private final Places places;
  private final Clock clock;
  private final LeakReports reports;
  private final Leases leases;
  private final RisingFloors floors;

  PermitLeaks(Places places, Clock clock, ThreadStacks stacks) {
    this.places = places;
    this.clock = clock;
    reports = new LeakReports(places, clock);
    leases = new Leases(stacks);
    floors = new RisingFloors(clock);
  }

  /** Adds the leaks, except for the permits of threads that a deadlock accounts for. */
  void find(Scan scan, Set<ThreadState> deadlocked, List<Fault> faults) {
    leases.beginPass();
    floors.beginPass();
    for (LimitReading limit : scan.limits()) {
      if (limit.judged() && !(limit.holders().isEmpty() && limit.takers().isEmpty())) {
        find(limit, deadlocked, scan.now(), faults);
      }
    }
  }

  private void find(LimitReading limit, Set<ThreadState> deadlocked, long now, List<Fault> faults) {
    Map<String, List<PermitHolder>> known = new LinkedHashMap<>();
    List<Holder> unknown = new ArrayList<>();
    if (!limit.holders().isEmpty()
        && isOverdue(limit, limit.holders().get(0).holder().since(), now)) {
      sort(limit, deadlocked, now, known, unknown);
    }
    // The semaphore's own count has the last word: a hook may have missed a release.
    long left = limit.counts().used();
    int before = faults.size();
    for (List<PermitHolder> group : known.values()) {
      List<PermitHolder> overdue =
          group.stream().filter(one -> isOverdue(limit, one.holder().since(), now)).toList();
      long permits = Math.min(left, PermitHolder.permits(overdue));
      left -= permits;
      if (permits > 0) {
        PermitHolder example =
            Collections.min(
                overdue,
                Comparator.comparing((PermitHolder one) -> proof(one, group, limit) == null)
                    .thenComparing(one -> one.holder().stack() == null));
        long oldest = overdue.get(0).holder().since();
        faults.add(
            reports.atKnownLine(
                limit, example, proof(example, group, limit), permits, oldest, now));
      }
    }
    long permits =
        Math.min(left, unknown.stream().mapToLong(Holder::count).sum() + unbooked(limit, now));
    if (permits > 0) {
      faults.add(reports.atUnknownLine(limit, unknown, permits, now));
    }
    FloorTrend trend = floors.follow(limit, now);
    if (faults.size() == before && trend.leaked() > 0) {
      faults.add(reports.rising(limit, trend));
    }
  }

  /**
   * Sorts the holders whose line is known by that line, and lists the overdue ones among the rest.
   */
  private void sort(
      LimitReading limit,
      Set<ThreadState> deadlocked,
      long now,
      Map<String, List<PermitHolder>> known,
      List<Holder> unknown) {
    Map<@Nullable Place, CallStack> anyStack = new HashMap<>();
    for (PermitHolder one : limit.holders()) {
      CallStack stack = one.holder().stack();
      if (stack != null) {
        anyStack.putIfAbsent(one.holder().place(), stack);
      }
    }
    for (PermitHolder one : limit.holders()) {
      Holder holder = one.holder();
      boolean running = one.call() == CallState.RUNNING;
      boolean overdue = isOverdue(limit, holder.since(), now);
      if (deadlocked.contains(holder.thread())
          || (overdue && one.call() == CallState.RETURNED && isKeptByItsCaller(holder))) {
        continue;
      }
      if (one.hasKnownLine(limit)) {
        // Behind a wrapper, a hold with no stack goes with the first of its place that has one.
        CallStack stack = holder.stack() != null ? holder.stack() : anyStack.get(holder.place());
        String site = Where.text(Where.site(holder.place(), stack));
        known.computeIfAbsent(site, any -> new ArrayList<>()).add(one);
      } else if (overdue && (running || isReallyOut(limit, holder, now))) {
        unknown.add(holder);
      }
    }
  }

  /**
   * After an attach, the returns of older permits end newer holds, so fewer are in the books than
   * are out. Once nothing has been taken for a whole period, all of those are overdue.
   */
  private long unbooked(LimitReading limit, long now) {
    long booked = PermitHolder.permits(limit.holders());
    return limit.counts().holdersUnknown()
            && limit.pattern().reach() == Reach.ANYWHERE
            && isOverdue(limit, limit.lastHandOn(), now)
        ? Math.max(0, limit.counts().used() - booked)
        : 0;
  }

  private boolean isOverdue(LimitReading limit, long since, long now) {
    return clock.age(since, now) >= limit.stats().leakNanos;
  }

  /** Behind a wrapper the books pair by thread, which can make a hold look older than it is. */
  private boolean isReallyOut(LimitReading limit, Holder holder, long now) {
    return limit.pattern().reach() != Reach.IN_CALLER
        || isOverdue(limit, limit.lastHandOn(), now)
        || leases.hasOutlivedItsCaller(holder, limit.pattern().callers());
  }

  /**
   * A caller that can release the same semaphore may be collecting permits, for as long as it runs.
   */
  private boolean isKeptByItsCaller(Holder holder) {
    Place place = holder.place();
    CallStack stack = holder.stack();
    if (place == null || stack == null) {
      return false;
    }
    List<StackTraceElement> callers =
        Arrays.stream(stack.frames())
            .filter(frame -> !place.isIn(frame))
            .filter(
                frame ->
                    places.in(frame, Operation.RELEASE).stream()
                        .anyMatch(release -> release.site.lock().equals(place.site.lock())))
            .toList();
    return !callers.isEmpty() && !leases.hasOutlivedItsCaller(holder, callers);
  }

  /** Why no correct program has this history, if that is so. */
  private LeakReports.@Nullable Proof proof(
      PermitHolder one, List<PermitHolder> ofItsLine, LimitReading limit) {
    if (one.call().hasIdentity()) {
      return one.call() == CallState.LOST ? LeakReports.Proof.LOST : null;
    }
    // Before an attach, permits may have come back in any way.
    if (one.call() == CallState.RUNNING
        || (limit.counts().estimated() && !limit.pattern().returnedInCall())) {
      return null;
    }
    if (one.call() == CallState.THREW) {
      return LeakReports.Proof.THREW;
    }
    if (one.holder().threadHasEnded()) {
      return LeakReports.Proof.THREAD_ENDED;
    }
    // A method with no release of its own is meant to hand permits on, however many are out.
    PermitHolder newest = ofItsLine.get(ofItsLine.size() - 1);
    boolean piling =
        one.call() == CallState.RETURNED
            && ofItsLine.size() >= A_PILE
            && newest.call() != CallState.RUNNING
            && isOverdue(limit, one.holder().since(), newest.holder().since());
    return piling ? LeakReports.Proof.PILING_UP : null;
  }
}
