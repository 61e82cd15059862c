package dev.holdup.analysis;

import dev.holdup.analysis.cycles.Cycle;
import dev.holdup.analysis.cycles.Deadlocks;
import dev.holdup.analysis.cycles.LockOrders;
import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Findings;
import dev.holdup.analysis.findings.Returns;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.analysis.holds.Leftovers;
import dev.holdup.analysis.holds.LockLeaks;
import dev.holdup.analysis.holds.LongHolds;
import dev.holdup.analysis.holds.OverdueHolds;
import dev.holdup.analysis.holds.PermitLeaks;
import dev.holdup.analysis.holds.UnmatchedReleases;
import dev.holdup.analysis.loops.BlockedLoops;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.record.events.Event;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Places;
import dev.holdup.state.threads.Holder;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs every detector over one graph, and over the events since the last. */
public final class Diagnosis {
  private final Findings findings;
  private final Predicate<String> insidePool;
  private final Deadlocks deadlocks;
  private final Deadlocks hangs;
  private final Leftovers leftovers;
  private final List<Detector> detectors;

  /**
   * Makes the detectors.
   *
   * @param insidePool whether a lock with this name is a part of a pool that is watched
   * @param cleanups reads from a running method's class file whether it will release
   */
  public Diagnosis(
      Findings findings,
      Places places,
      Clock clock,
      StackCache stacks,
      Predicate<String> insidePool,
      Function<Cleanup.Question, Cleanup> cleanups) {
    this.findings = findings;
    this.insidePool = insidePool;
    Returns returns = new Returns(places, cleanups);
    deadlocks = new Deadlocks(places, stacks, returns, false);
    hangs = new Deadlocks(places, stacks, returns, true);
    leftovers = new Leftovers(places);
    detectors =
        List.of(
            deadlocks,
            new LockLeaks(places),
            new PermitLeaks(places, clock, new OverdueHolds(clock, stacks, returns)),
            new LongHolds(places, clock, stacks),
            new BlockedLoops(places),
            new LockOrders(places),
            new UnmatchedReleases(places),
            leftovers);
  }

  /** Brings the findings up to date. */
  public Verdicts judge(WaitGraph graph, List<Event> events) {
    Verdicts verdicts = new Verdicts();
    for (Detector detector : detectors) {
      events.forEach(event -> detector.take(event, verdicts));
      detector.inspect(graph, verdicts);
    }
    verdicts.happened.stream().filter(fault -> !isPoolsOwn(fault)).forEach(findings::happened);
    verdicts.withdrawn.forEach(
        (stats, count) -> findings.withdraw(FindingType.UNMATCHED_RELEASE, stats, count));
    verdicts.standing.removeIf(this::isPoolsOwn);
    findings.stand(verdicts.standing, verdicts.lasting);
    return verdicts;
  }

  /**
   * A watched pool speaks for the locks inside it. A cycle through one is the application's too.
   */
  private boolean isPoolsOwn(Fault fault) {
    return fault.type() != FindingType.DEADLOCK
        && fault.stats().kind != Kind.POOL
        && insidePool.test(fault.stats().key);
  }

  /** See {@link Leftovers#atExit}. */
  public List<Finding> outAtExit(WaitGraph graph, List<Holder> ofClosedPools, long exit) {
    return leftovers.atExit(graph, ofClosedPools, exit).stream()
        .filter(fault -> !isPoolsOwn(fault))
        .map(findings::unlisted)
        .toList();
  }

  /** For an audit: each cycle that would hang a test. It makes no finding. */
  public List<Cycle> hangs(WaitGraph graph) {
    return hangs.hanging(graph);
  }

  /** Whether another look soon would settle something. */
  public boolean isUnsure(long now) {
    return deadlocks.isUnsure(now);
  }
}
