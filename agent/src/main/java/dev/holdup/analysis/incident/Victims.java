package dev.holdup.analysis.incident;

import dev.holdup.base.model.Incident;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Divides a stall's damage among the endpoints. Each name's totals are counted, and the stacks that
 * were sampled meanwhile give the shares.
 */
final class Victims {
  private static final int MOST_KEPT = 64;
  private static final int MOST_LISTED = 10;

  private final Map<LockStats, Map<String, Incident.Affected>> sampled = new HashMap<>();

  void add(LockStats stats, Incident.Affected sample) {
    merge(sampled.computeIfAbsent(stats, any -> new HashMap<>()), sample);
  }

  private static void merge(Map<String, Incident.Affected> all, Incident.Affected more) {
    String site =
        all.size() < MOST_KEPT || all.containsKey(more.site()) ? more.site() : StatsTable.OTHER;
    all.put(site, plus(site, all.getOrDefault(site, new Incident.Affected(site, 0, 0)), more));
  }

  private static Incident.Affected plus(
      String site, Incident.Affected one, Incident.Affected other) {
    return new Incident.Affected(
        site, one.waitSeconds() + other.waitSeconds(), one.refused() + other.refused());
  }

  /** Takes the other's samples of these names. */
  void addAll(Victims other, Set<LockStats> names) {
    other.sampled.forEach(
        (stats, its) -> {
          if (names.contains(stats)) {
            its.values().forEach(sample -> add(stats, sample));
          }
        });
  }

  void clear() {
    sampled.clear();
  }

  /**
   * The worst hit come first.
   *
   * @param earlier those of the times before, if the stall has come back
   */
  List<Incident.Affected> list(Collection<Strain> strains, List<Incident.Affected> earlier) {
    Map<String, Incident.Affected> all = new HashMap<>();
    Stream.concat(earlier.stream(), strains.stream().flatMap(this::shares))
        .filter(one -> one.waitSeconds() > 0 || one.refused() > 0)
        .forEach(one -> merge(all, one));
    double waited =
        Math.max(1e-9, all.values().stream().mapToDouble(Incident.Affected::waitSeconds).sum());
    double refused =
        Math.max(1, all.values().stream().mapToDouble(Incident.Affected::refused).sum());
    Map<String, Incident.Affected> listed = new LinkedHashMap<>();
    all.values().stream()
        .sorted(
            Comparator.comparingDouble(
                    (Incident.Affected one) ->
                        -one.waitSeconds() / waited - one.refused() / refused)
                .thenComparing(Incident.Affected::site))
        .forEach(
            one ->
                merge(
                    listed,
                    listed.size() < MOST_LISTED - 1
                        ? one
                        : new Incident.Affected(
                            StatsTable.OTHER, one.waitSeconds(), one.refused())));
    return List.copyOf(listed.values());
  }

  /** They add up to the name's totals. What no sample stands for is unknown. */
  private Stream<Incident.Affected> shares(Strain strain) {
    Collection<Incident.Affected> samples = sampled.getOrDefault(strain.stats, Map.of()).values();
    double waited = samples.stream().mapToDouble(Incident.Affected::waitSeconds).sum();
    long refused = samples.stream().mapToLong(Incident.Affected::refused).sum();
    List<Incident.Affected> shares = new ArrayList<>();
    long seen = 0;
    long given = 0;
    for (Incident.Affected sample : samples) {
      seen += sample.refused();
      long due = Math.round((double) strain.refused() * seen / Math.max(1, refused));
      shares.add(
          new Incident.Affected(
              sample.site(),
              waited > 0 ? strain.waitSeconds() * sample.waitSeconds() / waited : 0,
              due - given));
      given = due;
    }
    shares.add(
        new Incident.Affected(
            Where.UNKNOWN.function(),
            waited > 0 ? 0 : strain.waitSeconds(),
            strain.refused() - given));
    return shares.stream();
  }
}
