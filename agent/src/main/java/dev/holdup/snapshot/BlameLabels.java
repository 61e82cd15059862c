package dev.holdup.snapshot;

import dev.holdup.stats.StatsTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Chooses the five holders of one series that get a label. A label is kept for good, so the last
 * few are saved for holders that matter, and time that has been shown under "other" stays there.
 */
final class BlameLabels {
  private static final int MOST = 5;
  private static final int FREELY_GIVEN = 2;

  private final Map<String, Double> counted = new HashMap<>();
  private final Map<String, Double> shown = new LinkedHashMap<>();

  /** Takes each holder's total so far, and the least total that matters. */
  Map<String, Double> update(Map<String, Double> totals, double matters) {
    totals.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .forEach(
            total -> {
              String holder = total.getKey();
              double more = total.getValue() - counted.getOrDefault(holder, 0.0);
              if (more > 0) {
                counted.put(holder, total.getValue());
                int labels = shown.size() - (shown.containsKey(StatsTable.OTHER) ? 1 : 0);
                boolean room = labels < (total.getValue() >= matters ? MOST : FREELY_GIVEN);
                shown.merge(
                    room || shown.containsKey(holder) ? holder : StatsTable.OTHER,
                    more,
                    Double::sum);
              }
            });
    return new LinkedHashMap<>(shown);
  }
}
