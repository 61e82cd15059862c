package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.follow.Followed;
import dev.holdup.observe.Scan;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitHolder;
import dev.holdup.permits.ReturnPattern.Reach;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Places;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the permits that do not come back, and that no running call is going to return.
 *
 * <p>A permit that is in a call has a known line and age. So has an object that a pool has lent,
 * and a permit that is handed on, for as long as no permit of its name has come back from outside
 * its call. Otherwise all that is known is that so many have been out for so long, and the lines
 * that may have taken them are candidates.
 */
final class PermitLeaks {
  /** So many calls must have kept their permits for that to count as piling up. */
  private static final int A_PILE = 3;

  private final OverdueHolds overdue;
  private final LeakReports reports;
  private final RisingFloors floors;

  PermitLeaks(Places places, Clock clock, OverdueHolds overdue) {
    this.overdue = overdue;
    reports = new LeakReports(places, clock);
    floors = new RisingFloors(clock);
  }

  /**
   * Adds the leaks, except for the permits of threads that a deadlock accounts for.
   *
   * @return the overdue holds that are slow work, and no leak
   */
  List<Holder> find(Scan scan, Followed followed, Set<ThreadState> deadlocked, List<Fault> faults) {
    List<Holder> slow = new ArrayList<>();
    floors.beginPass();
    overdue.leftBehind.clear();
    for (LimitReading limit : scan.limits()) {
      if (limit.judged() && !(limit.holders().isEmpty() && limit.takers().isEmpty())) {
        OverdueHolds.Split split = overdue.split(limit, deadlocked, scan, followed);
        // The semaphore's own count has the last word: a hook may have missed a release.
        split.slow().stream().limit(Math.max(0, limit.counts().used())).forEach(slow::add);
        find(limit, split, scan.now(), faults);
      }
    }
    overdue.endPass();
    return slow;
  }

  private void find(LimitReading limit, OverdueHolds.Split split, long now, List<Fault> faults) {
    long left = Math.max(0, limit.counts().used() - split.excused());
    int before = faults.size();
    Function<PermitHolder, String> line = lines(limit, split);
    Map<String, List<PermitHolder>> known = new LinkedHashMap<>();
    List<Holder> unknown = new ArrayList<>();
    for (PermitHolder one : split.left()) {
      if (one.hasKnownLine(limit)) {
        known.computeIfAbsent(line.apply(one), any -> new ArrayList<>()).add(one);
      } else {
        unknown.add(one.holder());
      }
    }
    for (Map.Entry<String, List<PermitHolder>> group : known.entrySet()) {
      List<PermitHolder> leaked = group.getValue();
      long permits = Math.min(left, PermitHolder.permits(leaked));
      left -= permits;
      if (permits > 0) {
        List<PermitHolder> ofItsLine =
            limit.holders().stream().filter(one -> line.apply(one).equals(group.getKey())).toList();
        PermitHolder example =
            Collections.min(
                leaked,
                Comparator.comparing((PermitHolder one) -> proof(one, ofItsLine, limit) == null)
                    .thenComparing(one -> one.holder().stack() == null));
        long oldest = leaked.get(0).holder().since();
        faults.add(
            reports.atKnownLine(
                limit, example, proof(example, ofItsLine, limit), permits, oldest, now));
      }
    }
    long permits =
        Math.min(left, unknown.stream().mapToLong(Holder::count).sum() + unbooked(limit, now));
    if (permits > 0) {
      faults.add(reports.atUnknownLine(limit, unknown, permits, now));
    }
    FloorTrend trend = floors.follow(limit, split.excused(), now);
    if (faults.size() == before && trend.leaked() > 0) {
      faults.add(reports.rising(limit, trend));
    }
  }

  /** Behind a wrapper, a hold with no stack goes with the first of its place that has one. */
  private static Function<PermitHolder, String> lines(
      LimitReading limit, OverdueHolds.Split split) {
    Map<@Nullable Place, CallStack> anyStack = new HashMap<>();
    for (PermitHolder one : split.left().isEmpty() ? split.left() : limit.holders()) {
      CallStack stack = one.holder().stack();
      if (stack != null) {
        anyStack.putIfAbsent(one.holder().place(), stack);
      }
    }
    IdentityHashMap<PermitHolder, String> known = new IdentityHashMap<>();
    return one ->
        known.computeIfAbsent(
            one,
            any -> {
              Holder holder = one.holder();
              CallStack stack =
                  holder.stack() != null ? holder.stack() : anyStack.get(holder.place());
              return Where.text(Where.site(holder.place(), stack));
            });
  }

  /**
   * After an attach, the returns of older permits end newer holds, so fewer are in the books than
   * are out. Once nothing has been taken for a whole period, all of those are overdue.
   */
  private long unbooked(LimitReading limit, long now) {
    long booked = PermitHolder.permits(limit.holders());
    return limit.counts().holdersUnknown()
            && limit.pattern().reach() == Reach.ANYWHERE
            && overdue.isOverdue(limit, limit.lastHandOn(), now)
        ? Math.max(0, limit.counts().used() - booked)
        : 0;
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
            && overdue.isOverdue(limit, one.holder().since(), newest.holder().since());
    return piling ? LeakReports.Proof.PILING_UP : null;
  }
}
