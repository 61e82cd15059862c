package dev.holdup.analysis.series;

import dev.holdup.record.limit.PermitCounts;
import dev.holdup.scan.graph.Backlog;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How one name's instances stand now. */
final class Gauges {
  final List<Holder> holders = new ArrayList<>();
  final List<Waiter> waiters = new ArrayList<>();
  Backlog backlog = Backlog.NONE;

  /** Null if no instance is a limit. */
  @Nullable PermitCounts permits;

  /** Groups a graph by name. A name is there if anything holds it, waits for it or limits it. */
  static Map<LockStats, Gauges> of(WaitGraph graph) {
    Map<LockStats, Gauges> all = new HashMap<>();
    Function<@Nullable LockStats, Gauges> named =
        stats -> all.computeIfAbsent(stats, any -> new Gauges());
    graph.holders().forEach(holder -> named.apply(holder.stats()).holders.add(holder));
    for (Resource lock : graph.contended()) {
      for (Waiter waiter : lock.waiters()) {
        named.apply(waiter.stats()).waiters.addAll(waiter.counted() ? List.of(waiter) : List.of());
      }
    }
    graph.followed().forEach(resource -> all.putIfAbsent(resource.name(), new Gauges()));
    graph.backlogs().forEach((stats, backlog) -> named.apply(stats).backlog = backlog);
    graph.permits().forEach((stats, counts) -> named.apply(stats).permits = counts);
    all.remove(null);
    return all;
  }

  /** The ages of the waits that are not over, summed. */
  double waitingSeconds(long now) {
    return backlog.waited() / 1e9
        + waiters.stream().mapToDouble(one -> Math.max(0, now - one.since()) / 1e9).sum();
  }
}
