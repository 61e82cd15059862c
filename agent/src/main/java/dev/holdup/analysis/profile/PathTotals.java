package dev.holdup.analysis.profile;

import dev.holdup.base.model.Profile;
import dev.holdup.state.stats.StatsTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One view's totals. As it fills up, new paths lose their callers, then their sites and then their
 * locks' names, so that the sum stays right.
 */
final class PathTotals {
  private static final List<String> OTHERS = List.of("[other paths]");

  private record Key(List<String> path, String lock) {}

  private final int most;
  private final Map<Key, Double> nanos = new HashMap<>();

  PathTotals(int most) {
    this.most = most;
  }

  void add(List<String> path, String lock, double more) {
    Key key = new Key(path, lock);
    if (!fits(key, most * 3 / 4)) {
      key = new Key(List.of(OTHERS.get(0), path.get(path.size() - 1)), lock);
    }
    key = fits(key, most * 7 / 8) ? key : new Key(OTHERS, lock);
    key = fits(key, most - 1) ? key : new Key(OTHERS, StatsTable.OTHER);
    nanos.merge(key, more, Double::sum);
  }

  private boolean fits(Key key, int room) {
    return nanos.size() < room || nanos.containsKey(key);
  }

  Profile read() {
    Map<List<String>, Long> micros = new HashMap<>();
    nanos.forEach(
        (key, total) ->
            micros.put(
                Stream.concat(key.path.stream(), Stream.of(key.lock)).toList(),
                Math.round(total / 1e3)));
    micros.values().removeIf(total -> total == 0);
    return new Profile(micros);
  }
}
