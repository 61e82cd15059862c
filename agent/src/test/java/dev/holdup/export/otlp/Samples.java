package dev.holdup.export.otlp;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.TraceContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a recorder might hand to the export. */
final class Samples {
  static final String LOCK = "com.acme.Cache.lock";
  static final TraceContext REQUEST = new TraceContext("1a".repeat(16), "1b".repeat(8), true);
  static final TraceContext JOB = new TraceContext("2a".repeat(16), "2b".repeat(8), true);
  static final List<String> STACK =
      List.of("com.acme.Cache.get(Cache.java:7)", "com.acme.Main.main(Main.java:3)");

  private Samples() {}

  static Episode episode(TraceContext parent, Episode.Detail detail) {
    return new Episode(
        LOCK, Kind.MONITOR, 5_000, 9_000, "http-1", "com.acme.Cache.get", STACK, parent, detail);
  }

  static Episode hold() {
    return episode(null, new Episode.Hold(3));
  }

  static Finding finding() {
    return finding(Confidence.CONFIRMED);
  }

  static Finding finding(Confidence confidence) {
    return new Finding(
        1,
        FindingType.LOCK_LEAK,
        LOCK,
        Kind.REENTRANT_LOCK,
        true,
        confidence,
        confidence == Confidence.CONFIRMED,
        1,
        "never unlocked",
        STACK.get(0),
        "com.acme.Cache.get",
        STACK,
        List.of(),
        "",
        Instant.ofEpochSecond(7),
        Instant.ofEpochSecond(8),
        new Finding.Evidence(
            List.of("http-2"), List.of(), List.of(), List.of(), List.of(), List.of(), 1));
  }

  /** At this second of an agent that started at 0: so many acquisitions, waiters and 2 s waits. */
  static Snapshot snapshot(long second, int count, Histogram.Exemplar... exemplars) {
    return snapshot(LOCK, second, count, exemplars);
  }

  static Snapshot snapshot(
      Object generation, long second, int count, Histogram.Exemplar... exemplars) {
    List<Long> counts = new ArrayList<>(Collections.nCopies(Histogram.BOUNDS.size() + 1, 0L));
    counts.set(Histogram.BOUNDS.indexOf(2.5), (long) count);
    Histogram waits = new Histogram(counts, 2.0 * count, List.of(exemplars));
    List<LockSnapshot> locks =
        List.of(
            new LockSnapshot(
                generation,
                LOCK,
                Kind.MONITOR,
                false,
                count,
                Map.of(Outcome.TIMEOUT, 0L),
                0,
                waits,
                null,
                count,
                0,
                0,
                Map.of(),
                null,
                List.of(),
                List.of(),
                LockSnapshot.Present.QUIET));
    return new Snapshot(
        Instant.ofEpochSecond(second),
        Instant.EPOCH,
        locks,
        locks,
        List.of(),
        List.of(),
        Set.of(),
        new Health("1.2").read());
  }
}
