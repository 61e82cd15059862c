package dev.holdup.export.report;

import static dev.holdup.model.InReport.Presence.OPTIONAL;
import static dev.holdup.model.InReport.Presence.REQUIRED;
import static dev.holdup.model.InReport.Presence.UNLESS_EMPTY;

import dev.holdup.model.Finding;
import dev.holdup.model.Health;
import dev.holdup.model.Histogram;
import dev.holdup.model.InReport;
import dev.holdup.model.Kind;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.OpenEnum;
import dev.holdup.model.Snapshot;
import dev.holdup.model.Stall;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The top level of the JSON document. {@link EarlierReport} stops reading at {@code findings}, so
 * the times and the pid must come before it, and the long list of locks after it.
 */
record Report(
    long format,
    Instant time,
    Instant started,
    @InReport(OPTIONAL) long pid,
    @InReport(OPTIONAL) @Nullable JvmVersion jvm,
    List<Stall> stalls,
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
        findings,
        agent.unwatched.stream()
            .map(label -> OpenEnum.of(Kind.values(), label))
            .collect(Collectors.toSet()),
        new Health.Reading(agent.version, counts, agent.skipped),
        outAtExit);
  }

  private static String key(Health.Count count) {
    return count.name().toLowerCase(Locale.ROOT);
  }
}
