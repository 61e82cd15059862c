package dev.holdup.stall;

import dev.holdup.clock.Clock;
import dev.holdup.diagnose.Findings;
import dev.holdup.diagnose.Verdicts;
import dev.holdup.graph.WaitGraph;
import dev.holdup.model.Stall;
import dev.holdup.observe.RecentStacks;
import dev.holdup.site.Places;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.util.List;

/** Finds stalls, and keeps what is known of their roots from one snapshot to the next. */
public final class StallFinder {
  private final StatsTable table;
  private final Places places;
  private final Clock clock;
  private final RecentStacks stacks;
  private final Findings findings;
  private final Roots roots;

  public StallFinder(
      StatsTable table, Places places, Clock clock, RecentStacks stacks, Findings findings) {
    this.table = table;
    this.places = places;
    this.clock = clock;
    this.stacks = stacks;
    this.findings = findings;
    roots = new Roots(findings);
  }

  /** Most waiters first. */
  public List<Stall> find(WaitGraph graph, Verdicts verdicts) {
    List<LockStats> refusing =
        table.all().stream().filter(stats -> stats.refusals.length(graph.now()) > 0).toList();
    if (graph.quiet() && refusing.isEmpty()) {
      return List.of();
    }
    Sights sights = new Sights(stacks, places, graph.now());
    return new Stalls(graph, new Lines(graph, refusing, verdicts), sights, roots, findings, clock)
        .find();
  }
}
