package dev.holdup.analysis.series;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Gives series to the locks with the best {@link SeriesClaim}, takes them back, and forgets the
 * names that are no longer used. Each event is counted in one series: a lock that is crowded out
 * takes its totals to "other", and one that leaves "other" leaves behind what has been shown there.
 * So no series goes down, and their sum stays right. The series of a lock that has merely gone
 * quiet rest, and go on from their totals if it is in the way again. For the watchdog alone.
 */
public final class SeriesTable {
  /** On a starved CPU, threads queue at dozens of libraries' locks, and none of that is news. */
  private static final int PLACES_FOR_LIBRARIES = 3;

  /**
   * So many locks make about 500 series. Only one library's lock takes the total beyond that. So
   * the libraries' places fall from three to one as the other locks with series go from seven to
   * nine.
   */
  private static final int FEW_LOCKS = 10;

  private record Shown(String name, Kind kind) {}

  private final StatsTable table;
  private final Health health;
  private final Findings findings;
  private final Map<LockStats, SeriesClaim> claims = new HashMap<>();
  private final Map<LockStats, Series> own = new LinkedHashMap<>();
  private final Map<LockStats, Series> resting = new HashMap<>();
  private final Map<Kind, Series> others = new EnumMap<>(Kind.class);
  private final Set<LockStats> folded = new HashSet<>();

  /** The locks that options name, by the name that is shown. They keep their series for good. */
  private final Map<Shown, Set<LockStats>> named = new HashMap<>();

  public SeriesTable(StatsTable table, Health health, Findings findings) {
    this.table = table;
    this.health = health;
    this.findings = findings;
  }

  /** The series of single locks, and those of aliases, each under the first lock that has it. */
  Map<LockStats, Series> own() {
    return own;
  }

  /** Whether the name that this lock is shown under has series of its own. */
  boolean hasSeries(LockStats stats) {
    return own.containsKey(stats) || named.containsKey(new Shown(stats.name, stats.kind));
  }

  /** The series named "other", one for each kind that needs it. */
  Collection<Series> others() {
    return others.values();
  }

  /** The names that count in those. */
  Set<LockStats> folded() {
    return folded;
  }

  /** Runs after each diagnosis, whether or not anybody asks for a snapshot. */
  public void review(WaitGraph graph) {
    Map<LockStats, Gauges> gauges = Gauges.of(graph);
    Map<LockStats, Boolean> found = findings.locks();
    int foldedBefore = folded.size();
    List<SeriesClaim> limits = new ArrayList<>();
    List<SeriesClaim> locks = new ArrayList<>();
    List<SeriesClaim> libraries = new ArrayList<>();
    List<LockStats> abandoned = new ArrayList<>();
    for (LockStats stats : table.all()) {
      SeriesClaim claim =
          claims.computeIfAbsent(
              stats,
              it -> new SeriesClaim(it, table.isConfigured(it.key), table.tuning, graph.now()));
      stats.blame.review(graph.now());
      claim.review(graph.now(), gauges.get(stats), found.getOrDefault(stats, false));
      if (!claim.wantsSeries()) {
        rest(stats);
      } else if (claim.named) {
        admitNamed(stats);
      } else if (stats.name.equals(StatsTable.OTHER)) {
        fold(stats);
      } else if (claim.isRationed()) {
        libraries.add(claim);
      } else {
        (claim.isLimit() ? limits : locks).add(claim);
      }
      if (claim.isAbandoned() && !found.containsKey(stats)) {
        abandoned.add(stats);
      }
    }
    int spare = FEW_LOCKS - limits.size() - locks.size() - named.size();
    locks.addAll(choose(libraries, Math.max(1, Math.min(spare, PLACES_FOR_LIBRARIES)), this::rest));
    choose(limits, table.tuning.maxLocks(), this::fold).forEach(claim -> admit(claim.stats));
    choose(locks, table.tuning.maxLocks(), this::fold).forEach(claim -> admit(claim.stats));
    abandoned.removeIf(own::containsKey);
    table.forget(abandoned).forEach(this::forget);
    health.add(Health.Count.NAMES_FOLDED, folded.size() - (long) foldedBefore);
  }

  /** The strongest newcomers get the free places, and then those of the weakest that they beat. */
  private List<SeriesClaim> choose(
      List<SeriesClaim> competing, int places, Consumer<LockStats> loser) {
    Deque<SeriesClaim> holders = new ArrayDeque<>();
    List<SeriesClaim> newcomers = new ArrayList<>();
    competing.sort(SeriesClaim.WEAKEST_FIRST);
    for (SeriesClaim claim : competing) {
      // Not one call on either: a newer javac gives that a type which Java 17 does not have.
      if (own.containsKey(claim.stats)) {
        holders.add(claim);
      } else {
        newcomers.add(claim);
      }
    }
    newcomers.sort(SeriesClaim.WEAKEST_FIRST.reversed());
    List<SeriesClaim> chosen = new ArrayList<>();
    int free = places - holders.size();
    for (; free < 0; free++) {
      loser.accept(holders.removeFirst().stats);
    }
    for (SeriesClaim claim : newcomers) {
      if (free > 0) {
        free--;
        chosen.add(claim);
      } else if (!holders.isEmpty() && claim.beats(holders.getFirst())) {
        loser.accept(holders.removeFirst().stats);
        chosen.add(claim);
      } else {
        loser.accept(claim.stats);
      }
    }
    chosen.addAll(holders);
    return chosen;
  }

  private void rest(LockStats stats) {
    if (own.containsKey(stats)) {
      resting.put(stats, own.remove(stats));
    }
  }

  /** Locks that share an alias are added up in the series of the first. */
  private void admitNamed(LockStats stats) {
    Set<LockStats> alike =
        named.computeIfAbsent(new Shown(stats.name, stats.kind), any -> new LinkedHashSet<>());
    if (alike.add(stats)) {
      own.computeIfAbsent(alike.iterator().next(), first -> new Series(first.name, first.kind))
          .absorb(Series.of(stats));
    }
  }

  private void admit(LockStats stats) {
    if (!own.containsKey(stats)) {
      own.put(stats, folded.remove(stats) ? other(stats).splitOff(stats) : take(stats));
    }
  }

  private void fold(LockStats stats) {
    if (folded.add(stats)) {
      other(stats).absorb(take(stats));
    }
  }

  /** Removes and returns the series of a name that is not folded. New ones, if it had none. */
  private Series take(LockStats stats) {
    Series its = own.containsKey(stats) ? own.remove(stats) : resting.remove(stats);
    return its == null ? Series.of(stats) : its;
  }

  private void forget(LockStats stats) {
    claims.remove(stats);
    resting.remove(stats);
    if (folded.remove(stats)) {
      other(stats).retire(stats);
    }
  }

  private Series other(LockStats stats) {
    return others.computeIfAbsent(stats.kind, kind -> new Series(StatsTable.OTHER, kind));
  }
}
