package dev.holdup.cli.text;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Profile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Two profiles side by side: in all, by lock, and by the call paths that changed most. */
public final class Comparison {
  private static final int ROWS = 15;
  private static final int FRAMES = 3;
  private static final String ROW = "%8s %8s %9s  %s";

  private Comparison() {}

  public static List<String> of(Profile before, Profile after) {
    List<String> lines = new ArrayList<>();
    lines.addAll(table("WAITING", before, after, path -> "in all"));
    lines.addAll(table("LOCK", before, after, path -> path.get(path.size() - 1)));
    lines.addAll(table("CALL PATH, from the lock outwards", before, after, Comparison::innermost));
    lines.add("These are totals, so compare profiles of the same length under the same load.");
    return lines.stream().map(Log::printable).toList();
  }

  private static String innermost(List<String> path) {
    List<String> end =
        new ArrayList<>(path.subList(Math.max(0, path.size() - 1 - FRAMES), path.size()));
    Collections.reverse(end);
    return String.join(" < ", end);
  }

  private static List<String> table(
      String title, Profile before, Profile after, Function<List<String>, String> label) {
    Map<String, Double> earlier = seconds(before, label);
    Map<String, Double> later = seconds(after, label);
    ToDoubleFunction<String> change =
        key -> later.getOrDefault(key, 0.0) - earlier.getOrDefault(key, 0.0);
    List<String> keys =
        Stream.concat(earlier.keySet().stream(), later.keySet().stream())
            .distinct()
            .sorted(Comparator.comparingDouble(key -> -Math.abs(change.applyAsDouble(key))))
            .toList();
    List<String> lines =
        new ArrayList<>(List.of(ROW.formatted("BEFORE", "AFTER", "CHANGE", title)));
    for (String key : keys.subList(0, Math.min(keys.size(), ROWS))) {
      double by = change.applyAsDouble(key);
      lines.add(
          ROW.formatted(
              Figures.time(earlier.getOrDefault(key, 0.0)),
              Figures.time(later.getOrDefault(key, 0.0)),
              (by < 0 ? "-" : "+") + Figures.time(Math.abs(by)),
              key));
    }
    if (keys.size() > ROWS) {
      lines.add("and " + (keys.size() - ROWS) + " more with less change");
    }
    lines.add("");
    return lines;
  }

  private static Map<String, Double> seconds(
      Profile profile, Function<List<String>, String> label) {
    Map<String, Double> totals = new TreeMap<>();
    profile
        .micros()
        .forEach((path, micros) -> totals.merge(label.apply(path), micros / 1e6, Double::sum));
    return totals;
  }
}
