package dev.holdup.snapshot;

import dev.holdup.config.Tuning;
import dev.holdup.diagnose.Findings;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.Outcome;
import dev.holdup.model.Snapshot;
import dev.holdup.observe.ContendedLock;
import dev.holdup.observe.Scan;
import dev.holdup.observe.Waiter;
import dev.holdup.record.Recording;
import dev.holdup.state.Holder;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongToDoubleFunction;

/**
 * Decides which locks have series, and reads them. A lock that is folded into "other" stays there,
 * so that no counter ever goes down. A start-up that is short of CPU has many slow holds that
 * nobody waits for, so such a lock gives up its place, and is folded, when one that matters needs
 * it.
 */
public final class Snapshots {
  private static final int MOST_LISTED = 200;

  private final Recording recording;
  private final Findings findings;
  private final Tuning tuning;
  private final Instant started = Instant.now();
  private final Map<LockStats, Series> own = new LinkedHashMap<>();
  private final Map<Kind, Series> others = new EnumMap<>(Kind.class);
  private final Set<LockStats> folded = new HashSet<>();
  private final Set<LockStats> waitedFor = new HashSet<>();

  public Snapshots(Recording recording, Findings findings) {
    this.recording = recording;
    this.findings = findings;
    this.tuning = recording.tuning;
  }

  public Snapshot take(Scan scan) {
    Map<LockStats, Gauges> gauges = gauges(scan);
    admit(gauges, scan.now());
    LongToDoubleFunction age = since -> recording.clock.age(since, scan.now()) / 1e9;
    double slow = recording.slowNanos / 1e9;
    List<LockSnapshot> series = new ArrayList<>();
    own.values().forEach(one -> series.add(one.read(gauges, findings, age, slow)));
    List<LockSnapshot> listed = new ArrayList<>(series);
    others.values().forEach(one -> series.add(one.read(gauges, findings, age, slow)));
    Set<LockStats> more = new HashSet<>(folded);
    gauges.forEach(
        (stats, standing) -> {
          if (!own.containsKey(stats)
              && !stats.options.ignore()
              && !(standing.holders.isEmpty() && standing.waiters.isEmpty())) {
            more.add(stats);
          }
        });
    more.stream()
        .sorted(
            Comparator.comparing((LockStats stats) -> !stats.isSuspected())
                .thenComparing(stats -> gauges.getOrDefault(stats, new Gauges()).waiters.isEmpty())
                .thenComparingDouble(stats -> -stats.waits.sumSeconds()))
        .limit(Math.max(MOST_LISTED / 2, MOST_LISTED - listed.size()))
        .forEach(stats -> listed.add(alone(stats).read(gauges, findings, age, slow)));
    listed.sort(
        Comparator.comparingDouble(
            lock -> -(lock.waits().sumSeconds() + lock.oldestWaitSeconds())));
    return new Snapshot(
        Instant.now(), started, series, listed, findings.list(), recording.health.read());
  }

  private static Series alone(LockStats stats) {
    Series series = new Series(stats.name, stats.kind);
    series.names.add(stats);
    return series;
  }

  private Map<LockStats, Gauges> gauges(Scan scan) {
    Map<LockStats, Gauges> gauges = new HashMap<>();
    for (Holder holder : scan.holders()) {
      if (holder.stats() != null) {
        gauges.computeIfAbsent(holder.stats(), stats -> new Gauges()).holders.add(holder);
      }
    }
    for (ContendedLock lock : scan.contended()) {
      for (Waiter waiter : lock.waiters()) {
        if (waiter.stats() != null && waiter.counted()) {
          gauges.computeIfAbsent(waiter.stats(), stats -> new Gauges()).waiters.add(waiter);
        }
      }
    }
    scan.permits()
        .forEach(
            (stats, counts) -> gauges.computeIfAbsent(stats, any -> new Gauges()).permits = counts);
    return gauges;
  }

  /** Of those that have earned series since the last snapshot, the worst get the free places. */
  private void admit(Map<LockStats, Gauges> gauges, long now) {
    waitedFor.clear();
    gauges.forEach(
        (stats, standing) -> {
          if (!standing.waiters.isEmpty()) {
            waitedFor.add(stats);
          }
        });
    Map<LockStats, Double> earned = new LinkedHashMap<>();
    for (LockStats stats : recording.stats.all()) {
      if (!own.containsKey(stats) && !folded.contains(stats) && !stats.options.ignore()) {
        double waited = stats.waits.sumSeconds();
        Gauges standing = gauges.get(stats);
        for (Waiter waiter : standing == null ? List.<Waiter>of() : standing.waiters) {
          waited += (now - waiter.since()) / 1e9;
        }
        boolean atOnce =
            stats.isApplications()
                && (stats.kind == Kind.SEMAPHORE || tuning.exportAll() || isNamed(stats));
        if (atOnce || stats.isNotable() || waited >= recording.slowNanos / 1e9) {
          earned.put(stats, waited + (stats.isSuspected() ? 1e9 : 0));
        }
      }
    }
    earned.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .forEach(one -> place(one.getKey()));
  }

  private boolean isNamed(LockStats stats) {
    return tuning.locks().containsKey(stats.key) || tuning.locks().containsKey(stats.name);
  }

  private void place(LockStats stats) {
    if (!stats.name.equals(StatsTable.OTHER) && (isNamed(stats) || makeRoom(stats))) {
      own.put(stats, alone(stats));
    } else {
      fold(stats);
    }
  }

  private boolean makeRoom(LockStats stats) {
    boolean semaphore = stats.kind == Kind.SEMAPHORE;
    List<LockStats> rivals =
        own.keySet().stream()
            .filter(one -> (one.kind == Kind.SEMAPHORE) == semaphore && !isNamed(one))
            .toList();
    if (rivals.size() < tuning.maxLocks()) {
      return true;
    }
    LockStats least =
        rivals.stream()
            .min(
                Comparator.comparingInt(this::rank)
                    .thenComparingLong(one -> one.acquisitions.sum()))
            .orElse(null);
    if (least == null || semaphore || rank(least) >= rank(stats)) {
      return false;
    }
    own.remove(least);
    fold(least);
    return true;
  }

  /** Two for a finding, one for having kept threads waiting or turned them away, else zero. */
  private int rank(LockStats stats) {
    boolean inTheWay =
        stats.waits.sumSeconds() >= recording.slowNanos / 1e9
            || waitedFor.contains(stats)
            || stats.failures(Outcome.TIMEOUT) + stats.failures(Outcome.REJECTED) > 0;
    return stats.isSuspected() ? 2 : inTheWay ? 1 : 0;
  }

  private void fold(LockStats stats) {
    folded.add(stats);
    others.computeIfAbsent(stats.kind, kind -> new Series(StatsTable.OTHER, kind)).names.add(stats);
    recording.health.add(Health.Count.NAMES_FOLDED, 1);
  }
}
