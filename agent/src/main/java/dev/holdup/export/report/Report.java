package dev.holdup.export.report;

import static dev.holdup.base.model.InReport.Presence.OPTIONAL;
import static dev.holdup.base.model.InReport.Presence.REQUIRED;
import static dev.holdup.base.model.InReport.Presence.UNLESS_EMPTY;
import static dev.holdup.base.model.Outcome.INTERRUPTED;
import static dev.holdup.base.model.Outcome.REJECTED;
import static dev.holdup.base.model.Outcome.TIMEOUT;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.InReport;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.LastMinute;
import dev.holdup.base.model.LockSnapshot.Party;
import dev.holdup.base.model.OpenEnum;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The top level of the JSON document. {@link EarlierReport} stops reading at {@code findings}, so
 * the times, the pid and the incidents must come before it, and the long list of locks after it.
 */
record Report(
    long format,
    Instant time,
    Instant started,
    @InReport(OPTIONAL) long pid,
    @InReport(OPTIONAL) @Nullable JvmVersion jvm,
    List<Stall> stalls,
    List<Incident> incidents,
    @InReport(REQUIRED) List<Finding> findings,
    @InReport(UNLESS_EMPTY) List<Finding> outAtExit,
    @InReport(REQUIRED) List<LockSnapshot> locks,
    List<Double> bucketSeconds,
    AgentStatus agent) {
  /** Readers skip the fields that they do not know, so only a change of meaning raises this. */
  static final int FORMAT = 1;

  record JvmVersion(String name, String version) {}

  record AgentStatus(
      String version, List<String> unwatched, Map<String, Long> counts, List<String> skipped) {}

  /** The JSON form of a {@link Histogram}. */
  record HistogramFields(
      @InReport(OPTIONAL) long count, double seconds, @InReport(REQUIRED) List<Long> buckets) {
    static HistogramFields of(Histogram histogram) {
      return new HistogramFields(histogram.count(), histogram.sumSeconds(), histogram.counts());
    }

    Histogram histogram(String path) {
      int size = Histogram.BOUNDS.size() + 1;
      RecordJson.expect(buckets.size() == size, path + ".buckets", "a list of " + size + " counts");
      return new Histogram(buckets, seconds, List.of());
    }
  }

  /** What is read into {@link LockSnapshot#failures}. Any other outcome is skipped. */
  record FailureCounts(long timeout, long rejected, long interrupted) {
    Map<Outcome, Long> byOutcome() {
      return new EnumMap<>(Map.of(TIMEOUT, timeout, REJECTED, rejected, INTERRUPTED, interrupted));
    }
  }

  static Report of(Snapshot snapshot) {
    Health.Reading health = snapshot.health();
    Map<String, Long> counts = new LinkedHashMap<>();
    for (Health.Count count : Health.Count.values()) {
      counts.put(key(count), health.counts().getOrDefault(count, 0L));
    }
    return new Report(
        FORMAT,
        snapshot.time(),
        snapshot.started(),
        ProcessHandle.current().pid(),
        new JvmVersion(
            System.getProperty("java.vm.name", ""), System.getProperty("java.version", "")),
        snapshot.stalls(),
        snapshot.incidents(),
        snapshot.findings(),
        snapshot.outAtExit(),
        snapshot.locks(),
        Histogram.BOUNDS,
        new AgentStatus(health.version(), snapshot.unwatchedLabels(), counts, health.skipped()));
  }

  Snapshot snapshot() {
    Map<Health.Count, Long> counts = new EnumMap<>(Health.Count.class);
    for (Health.Count count : Health.Count.values()) {
      counts.put(count, agent.counts.getOrDefault(key(count), 0L));
    }
    return new Snapshot(
        time,
        started,
        List.of(),
        locks,
        stalls,
        incidents,
        List.of(),
        findings,
        agent.unwatched.stream()
            .map(label -> OpenEnum.of(Kind.values(), label))
            .collect(Collectors.toSet()),
        new Health.Reading(agent.version, counts, agent.skipped),
        outAtExit);
  }

  /**
   * Works out, from the rest of a record that was just read, the fields that release 0.1 did not
   * always write. Each is used only if the JSON lacks the field of that name.
   */
  static Map<String, Object> standIns(Object record) {
    if (record instanceof Finding finding) {
      return Map.of("everConfirmed", finding.confidence() == Confidence.CONFIRMED);
    } else if (record instanceof LockSnapshot.Permits permits) {
      return Map.of("overdue", permits.leaked());
    } else if (record instanceof LockSnapshot lock) {
      // Only the oldest waiters are listed. The others are taken to be as old as the last of those.
      double[] ages = lock.waiting().stream().mapToDouble(Party::seconds).toArray();
      double unlisted = Math.max(0, lock.waiters() - ages.length);
      double waiting =
          DoubleStream.of(ages).sum() + unlisted * DoubleStream.of(ages).min().orElse(0);
      // With no figures for the last minute, the totals rank the locks.
      LastMinute all = new LastMinute(lock.waits().sumSeconds() + waiting, lock.refused());
      return Map.of("holders", lock.holding().size(), "waitingSeconds", waiting, "lastMinute", all);
    }
    return Map.of();
  }

  private static String key(Health.Count count) {
    return count.name().toLowerCase(Locale.ROOT);
  }
}
