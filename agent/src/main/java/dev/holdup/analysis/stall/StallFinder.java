package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.clock.Clock;
import dev.holdup.record.events.Event;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import java.util.List;

/** Finds stalls, and keeps what is known of their roots from one round to the next. */
public final class StallFinder {
  private final StatsTable table;
  private final Places places;
  private final Clock clock;
  private final StackCache stacks;
  private final Findings findings;
  private final Roots roots;
  private final Refusals refusals = new Refusals();

  public StallFinder(
      StatsTable table, Places places, Clock clock, StackCache stacks, Findings findings) {
    this.table = table;
    this.places = places;
    this.clock = clock;
    this.stacks = stacks;
    this.findings = findings;
    roots = new Roots(findings);
  }

  public void take(Event.Refusal refusal, long now) {
    refusals.take(refusal, now);
  }

  /**
   * Whether any lock has enough waiters, for long enough, that they may be held up. A glance's
   * graph will do.
   */
  public boolean isCrowded(WaitGraph graph) {
    long slow = table.tuning.slow().toNanos();
    return graph.contended().stream()
        .anyMatch(
            lock ->
                lock.waiters().size() > HeldUpCallers.PRODUCERS
                    && !lock.isSignal()
                    && graph.now() - lock.oldestWait() >= slow);
  }

  /**
   * Returns the stalls, most waiters first.
   *
   * @param all false for only those that hold callers up
   */
  public List<FoundStall> find(WaitGraph graph, Verdicts verdicts, boolean all) {
    refusals.forgetOld(graph.now());
    List<LockStats> refusing =
        table.all().stream().filter(stats -> stats.refusals.length(graph.now()) > 0).toList();
    if (graph.quiet() && refusing.isEmpty()) {
      return List.of();
    }
    StallStacks seen = new StallStacks(stacks, places, graph.now());
    WaitQueues queues = new WaitQueues(graph, refusing, verdicts);
    HeldUpCallers callers = new HeldUpCallers(queues, refusals, table.tuning, clock, graph.now());
    return new Stalls(graph, queues, seen, roots, findings, verdicts, callers, clock).find(all);
  }
}
