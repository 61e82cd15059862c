package dev.holdup.export;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Finding.Candidate;
import dev.holdup.base.model.Finding.Evidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.Party;
import dev.holdup.base.model.LockSnapshot.Permits;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Snapshots for the exporters' tests, with a different value in every field. */
public final class Snapshots {
  public static final Instant STARTED = Instant.parse("2026-03-01T12:00:00Z");
  public static final String BULKHEAD = "com.acme.Client.bulkhead";
  public static final String CACHE = "com.acme.Cache";
  public static final String SITE = "com.acme.Client.call(Client.java:60)";
  public static final List<String> STACK =
      List.of(
          "java.util.concurrent.Semaphore.tryAcquire(Semaphore.java:415)",
          SITE,
          "com.acme.Orders.place(Orders.java:31)",
          "java.lang.Thread.run(Thread.java:840)");
  public static final String AWKWARD = "<script>\"é\\\n\u001b[2J\u009b\u202e😀";

  private Snapshots() {}

  public static Snapshot of(List<LockSnapshot> locks, List<Finding> findings) {
    Health health = new Health("1.2.3");
    for (Health.Count count : Health.Count.values()) {
      health.add(count, 100 + count.ordinal());
    }
    return new Snapshot(
        STARTED.plusSeconds(90),
        STARTED,
        locks,
        locks,
        List.of(),
        findings,
        Set.of(),
        health.read());
  }

  /** A limit, a signal and a monitor, and findings with every kind of evidence. */
  public static Snapshot full() {
    return of(
        List.of(
            limit(BULKHEAD),
            plain(CACHE, Kind.MONITOR, histogram(0, 9, 0.0009)),
            plain("com.acme.Queue.ready", Kind.SEMAPHORE, null)),
        List.of(leak(1, true), deadlock(), unmatched(), longHold()));
  }

  public static LockSnapshot limit(String name) {
    return new LockSnapshot(
        name,
        Kind.SEMAPHORE,
        false,
        1200,
        failures(31, 4, 1),
        2,
        histogram(4, 40, 3.5),
        histogram(2, 1183, 11.25),
        6,
        0.05,
        61.5,
        Map.of("com.acme.Client.call", 3.25),
        new Permits(20, 5, 17, 1, 2, 3, 3, true, false),
        List.of(new Party("http-7", 61.5, SITE, "", 2)),
        List.of(new Party(AWKWARD, 0.05, SITE, "com.acme.Api.pay(Api.java:9)", 1)),
        new LockSnapshot.Present(
            17,
            0.3,
            new LockSnapshot.LastMinute(1.5, 12),
            new LockSnapshot.PeakDemand(26, 20, STARTED.plusSeconds(3))));
  }

  public static LockSnapshot plain(String name, Kind kind, Histogram holds) {
    return new LockSnapshot(
        name,
        kind,
        false,
        9,
        failures(0, 0, 0),
        0,
        histogram(11, 1, 70),
        holds,
        0,
        0,
        0,
        Map.of(),
        null,
        List.of(),
        List.of(),
        LockSnapshot.Present.QUIET);
  }

  private static Map<Outcome, Long> failures(long timeout, long rejected, long interrupted) {
    return Map.of(
        Outcome.TIMEOUT, timeout, Outcome.REJECTED, rejected, Outcome.INTERRUPTED, interrupted);
  }

  public static Histogram histogram(
      int bucket, long count, double seconds, Histogram.Exemplar... exemplars) {
    List<Long> counts = new ArrayList<>(Collections.nCopies(Histogram.BOUNDS.size() + 1, 0L));
    counts.set(bucket, count);
    return new Histogram(counts, seconds, List.of(exemplars));
  }

  public static Finding leak(long id, boolean active) {
    return finding(id, FindingType.PERMIT_LEAK, BULKHEAD, active, Evidence.NONE);
  }

  public static Finding deadlock() {
    List<List<String>> stacks = List.of(STACK, List.of("com.acme.Cache.load(Cache.java:12)"));
    return finding(
        2,
        FindingType.DEADLOCK,
        BULKHEAD,
        true,
        new Evidence(
            List.of("http-7", AWKWARD),
            List.of(BULKHEAD, CACHE),
            List.of(),
            stacks,
            List.of(),
            List.of(),
            0));
  }

  public static Finding unmatched() {
    return finding(
        3,
        FindingType.UNMATCHED_RELEASE,
        BULKHEAD,
        false,
        new Evidence(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(new Candidate(SITE, STACK, 7)),
            List.of(),
            0));
  }

  public static Finding longHold() {
    return finding(
        4,
        FindingType.LONG_HOLD,
        "com.acme.Folded.lock",
        true,
        new Evidence(
            List.of("batch"),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of("java.lang.Thread.sleep(Native Method)"),
            2));
  }

  private static Finding finding(
      long id, FindingType type, String lock, boolean active, Evidence evidence) {
    boolean hold = type == FindingType.LONG_HOLD;
    return new Finding(
        id,
        type,
        lock,
        hold ? Kind.REENTRANT_LOCK : Kind.SEMAPHORE,
        active,
        hold ? Confidence.SUSPECTED : Confidence.CONFIRMED,
        !hold,
        3,
        "What happened.",
        SITE,
        "com.acme.Client.call",
        STACK,
        List.of(SITE),
        "lock." + lock + ".mute=" + type.label(),
        STARTED.plusSeconds(70),
        STARTED.plusSeconds(80),
        evidence);
  }
}
