package dev.holdup.analysis.incident;

import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.model.IncidentSeries;
import dev.holdup.base.model.Kind;
import dev.holdup.state.stats.LockStats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The metrics of incidents, for each lock and root that has had one lately. A series appears when
 * its incident begins, with the time that the stall has lasted by then.
 */
final class IncidentTotals {
  private static final int MOST = 32;

  private record Key(String lock, Kind kind, String root) {}

  /** It also serves as its series' generation. */
  private static final class Total {
    long waiters;
    double seconds;
  }

  /** The one that was counted longest ago is first. */
  private final Map<Key, Total> totals = new LinkedHashMap<>(16, 0.75f, true);

  /** Sets every gauge to zero, before an inspection's incidents are added. */
  void begin() {
    totals.values().forEach(total -> total.waiters = 0);
  }

  /**
   * Counts an open incident under each lock of its chain.
   *
   * @param present its stalls at this inspection
   * @param nanos how much longer it has lasted
   */
  void add(FoundStall worst, List<FoundStall> present, long nanos) {
    for (FoundStall.Queue link : worst.chain()) {
      LockStats stats = link.stats();
      Total total =
          totals.computeIfAbsent(new Key(stats.name, stats.kind, worst.root()), any -> new Total());
      total.seconds += nanos / 1e9;
      total.waiters +=
          present.stream()
              .flatMap(part -> part.queues().stream())
              .filter(queue -> queue.stats().equals(stats))
              .mapToLong(FoundStall.Queue::waiters)
              .max()
              .orElse(0);
    }
    while (totals.size() > MOST) {
      totals.remove(totals.keySet().iterator().next());
    }
  }

  List<IncidentSeries> read() {
    return totals.entrySet().stream()
        .map(
            one ->
                new IncidentSeries(
                    one.getValue(),
                    one.getKey().lock,
                    one.getKey().kind,
                    one.getKey().root,
                    one.getValue().waiters,
                    one.getValue().seconds))
        .toList();
  }
}
