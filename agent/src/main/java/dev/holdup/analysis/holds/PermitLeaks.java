package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.clock.Clock;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
public final class PermitLeaks implements Detector {
  /** So many calls must have kept their permits for that to count as piling up. */
  private static final int A_PILE = 3;

  private final OverdueHolds overdue;
  private final LeakReports reports;
  private final RisingFloors floors;

  public PermitLeaks(Places places, Clock clock, OverdueHolds overdue) {
    this.overdue = overdue;
    reports = new LeakReports(places, clock);
    floors = new RisingFloors(clock);
  }

  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {
    floors.beginPass();
    for (LimitReading limit : graph.limits()) {
      if (limit.judged() && !(limit.holders().isEmpty() && limit.takers().isEmpty())) {
        OverdueHolds.Split split = overdue.split(limit, graph, verdicts);
        // The semaphore's own count has the last word: a hook may have missed a release.
        split.slow().stream()
            .limit(Math.max(0, limit.counts().used()))
            .forEach(verdicts.slowWork::add);
        find(limit, split, graph.now(), verdicts.standing);
      }
    }
    overdue.endPass();
  }

  private void find(LimitReading limit, OverdueHolds.Split split, long now, List<Fault> faults) {
    long left = Math.max(0, limit.counts().used() - split.excused());
    int before = faults.size();
    Function<Holder, String> line = lines(limit, split);
    Map<String, List<Holder>> known = new LinkedHashMap<>();
    List<Holder> unknown = new ArrayList<>();
    for (Holder one : split.left()) {
      if (limit.knowsLineOf(one)) {
        known.computeIfAbsent(line.apply(one), any -> new ArrayList<>()).add(one);
      } else {
        unknown.add(one);
      }
    }
    for (Map.Entry<String, List<Holder>> group : known.entrySet()) {
      List<Holder> leaked = group.getValue();
      long permits = Math.min(left, Holder.permits(leaked));
      left -= permits;
      if (permits > 0) {
        List<Holder> ofItsLine =
            limit.holders().stream().filter(one -> line.apply(one).equals(group.getKey())).toList();
        Holder example =
            Collections.min(
                leaked,
                Comparator.comparing((Holder one) -> proof(one, ofItsLine, limit) == null)
                    .thenComparing(one -> one.stack() == null));
        long oldest = leaked.get(0).since();
        faults.add(
            reports.atKnownLine(
                limit, example, proof(example, ofItsLine, limit), permits, oldest, now));
      }
    }
    long permits =
        Math.min(left, unknown.stream().mapToLong(Holder::count).sum() + unrecorded(limit, now));
    if (permits > 0) {
      faults.add(reports.atUnknownLine(limit, unknown, permits, now));
    }
    FloorTrend trend = floors.follow(limit, split.excused(), now);
    if (faults.size() == before && trend.leaked() > 0) {
      faults.add(reports.rising(limit, trend));
    }
  }

  /** Behind a wrapper, a hold with no stack goes with the first of its place that has one. */
  private static Function<Holder, String> lines(LimitReading limit, OverdueHolds.Split split) {
    Map<@Nullable Place, CallStack> anyStack = new HashMap<>();
    for (Holder one : split.left().isEmpty() ? split.left() : limit.holders()) {
      CallStack stack = one.stack();
      if (stack != null) {
        anyStack.putIfAbsent(one.place(), stack);
      }
    }
    IdentityHashMap<Holder, String> known = new IdentityHashMap<>();
    return holder ->
        known.computeIfAbsent(
            holder,
            any -> {
              CallStack stack =
                  holder.stack() != null ? holder.stack() : anyStack.get(holder.place());
              return Where.text(Where.site(holder.place(), stack));
            });
  }

  /**
   * After an attach, the returns of older permits end newer holds, so fewer are in the account than
   * are out. Once nothing has been taken for a whole period, all of those are overdue.
   */
  private long unrecorded(LimitReading limit, long now) {
    long recorded = Holder.permits(limit.holders());
    return limit.counts().holdersUnknown()
            && limit.pattern().reach() == Reach.ANYWHERE
            && overdue.isOverdue(limit, limit.lastHandOn(), now)
        ? Math.max(0, limit.counts().used() - recorded)
        : 0;
  }

  /** Why no correct program has this history, if that is so. */
  private LeakReports.@Nullable LeakProof proof(
      Holder one, List<Holder> ofItsLine, LimitReading limit) {
    if (one.state().hasIdentity()) {
      return one.state() == HoldState.LOST ? LeakReports.LeakProof.LOST : null;
    }
    // Before an attach, permits may have come back in any way.
    if (one.state() == HoldState.IN_CALL
        || (limit.counts().estimated() && !limit.pattern().returnedInCall())) {
      return null;
    }
    if (one.state() == HoldState.THREW) {
      return LeakReports.LeakProof.THREW;
    }
    if (one.threadHasEnded()) {
      return LeakReports.LeakProof.THREAD_ENDED;
    }
    // A method with no release of its own is meant to hand permits on, however many are out.
    Holder newest = ofItsLine.get(ofItsLine.size() - 1);
    boolean piling =
        one.state() == HoldState.RETURNED
            && ofItsLine.size() >= A_PILE
            && newest.state() != HoldState.IN_CALL
            && overdue.isOverdue(limit, one.since(), newest.since());
    return piling ? LeakReports.LeakProof.PILING_UP : null;
  }
}
