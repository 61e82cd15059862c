package dev.holdup.analysis.series;

import dev.holdup.base.clock.Clock;
import dev.holdup.state.stats.StatsTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Gives the labels of one series to the five holders that have caused most waiting lately. What the
 * others cause meanwhile goes under "other", and stays there. A holder that loses its label takes
 * its total along, and goes on from that if it gets one again. So no counter goes down or jumps.
 */
final class BlameLabels {
  private static final int MOST = 5;
  private static final int MOST_REMEMBERED = 64;

  /** Holders are ranked by the waiting that they have caused, which fades by half in this time. */
  private static final long HALF_LIFE = 15 * Clock.SECONDS;

  /** By how much a holder must beat another for its label, so that two alike do not take turns. */
  private static final int MARGIN = 2;

  private static final class Label {
    boolean labelled;
    double shown;
    double lately;
  }

  private final Map<String, Label> accounts = new LinkedHashMap<>();
  private final Map<String, Double> unshown = new HashMap<>();
  private double other;
  private long updated;

  /** Adds the seconds that each holder has been charged with since the last call. */
  void add(Map<String, Double> growth) {
    growth.forEach((holder, seconds) -> unshown.merge(holder, seconds, Double::sum));
  }

  void absorb(BlameLabels labels) {
    add(labels.unshown);
    other += labels.other + labels.accounts.values().stream().mapToDouble(one -> one.shown).sum();
  }

  /** The total under each label. */
  Map<String, Double> read(long now) {
    double kept = Math.pow(0.5, (double) Math.max(0, now - updated) / HALF_LIFE);
    updated = now;
    accounts.values().forEach(account -> account.lately *= kept);
    other += unshown.getOrDefault(StatsTable.OTHER, 0.0);
    unshown.remove(StatsTable.OTHER);
    unshown.forEach(
        (holder, seconds) ->
            accounts.computeIfAbsent(holder, any -> new Label()).lately += seconds);
    unshown.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .forEach(one -> show(accounts.getOrDefault(one.getKey(), new Label()), one.getValue()));
    unshown.clear();
    forgetFaded();
    Map<String, Double> totals = new LinkedHashMap<>();
    accounts.forEach(
        (holder, account) -> {
          if (account.labelled) {
            totals.put(holder, account.shown);
          }
        });
    if (other > 0) {
      totals.put(StatsTable.OTHER, other);
    }
    return totals;
  }

  private void show(Label account, double seconds) {
    if (!account.labelled) {
      account.labelled = makeRoomFor(account);
    }
    if (account.labelled) {
      account.shown += seconds;
    } else {
      other += seconds;
    }
  }

  private boolean makeRoomFor(Label newcomer) {
    Label weakest =
        accounts.values().stream()
            .filter(one -> one.labelled)
            .sorted(Comparator.comparingDouble(one -> -one.lately))
            .skip(MOST - 1)
            .findFirst()
            .orElse(null);
    if (weakest != null && newcomer.lately > MARGIN * weakest.lately) {
      weakest.labelled = false;
    }
    return weakest == null || !weakest.labelled;
  }

  /** Those that have never had a label go first, since they have no total to go on from. */
  private void forgetFaded() {
    accounts.entrySet().stream()
        .filter(one -> !one.getValue().labelled)
        .sorted(
            Map.Entry.comparingByValue(
                Comparator.comparing((Label one) -> one.shown > 0)
                    .thenComparingDouble(one -> one.lately)))
        .limit(Math.max(0, accounts.size() - MOST_REMEMBERED))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(accounts::remove);
  }
}
