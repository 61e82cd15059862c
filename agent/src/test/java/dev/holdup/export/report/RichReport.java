package dev.holdup.export.report;

import static dev.holdup.export.Snapshots.AWKWARD;
import static dev.holdup.export.Snapshots.BULKHEAD;
import static dev.holdup.export.Snapshots.CACHE;
import static dev.holdup.export.Snapshots.SITE;
import static dev.holdup.export.Snapshots.STACK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Finding.Candidate;
import dev.holdup.base.model.Finding.Evidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.model.Stall;
import dev.holdup.export.Snapshots;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A snapshot that has every part of the report, and the files that earlier releases wrote. */
public final class RichReport {
  private RichReport() {}

  /**
   * Reads a stored file. Users have reports like {@code format-1*.json}, so those are never edited.
   * The {@code rich} files change only to gain a new field.
   */
  public static String stored(String name) throws IOException {
    try (InputStream file = RichReport.class.getResourceAsStream(name)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }

  /**
   * {@code rich.json} with a finding type, a cause and some kinds that this release does not have.
   */
  public static String fromALaterRelease() throws IOException {
    return stored("rich.json")
        .replace("\"lock_order\"", "\"Starved<b>\"")
        .replace("\"slower_holds\"", "\"full_moon\"")
        .replace("\"semaphore\"", "\"latch\"")
        .replace("\"class_init\"", "\"barrier\"")
        .replace("\"executor\"", "\"phaser\"");
  }

  /** What {@code rich.json} and {@code rich.txt} were written from. */
  public static Snapshot snapshot() {
    List<LockSnapshot> locks = new ArrayList<>(Snapshots.full().locks());
    locks.add(Snapshots.plain(AWKWARD, Kind.READ_LOCK, Snapshots.histogram(3, 1L << 60, 1e-7)));
    List<Finding> findings = new ArrayList<>(Snapshots.full().findings());
    for (FindingType type :
        List.of(
            FindingType.PERMIT_LEAK,
            FindingType.LONG_HOLD,
            FindingType.DEADLOCK,
            FindingType.LOCK_ORDER)) {
      findings.add(withAllEvidence(findings.size() + 1, type));
    }
    return new Snapshot(
        Snapshots.STARTED.plusNanos(90_123_456_789L),
        Snapshots.STARTED,
        List.of(),
        locks,
        stalls(),
        incidents(),
        List.of(),
        findings,
        Set.of(Kind.EXECUTOR, Kind.WRITE_LOCK),
        new Health.Reading("1.2.3", Map.of(Health.Count.PAUSES, 4L), List.of("a.B: too large")),
        List.of(withAllEvidence(9, FindingType.LOCK_LEAK)));
  }

  private static List<Incident> incidents() {
    String slower =
        "Holds of "
            + BULKHEAD
            + " went from 4 ms to 2.1 s at the same traffic, so a larger limit would not have helped.";
    String unknown =
        "The cause is unknown: there are too few holds from before it to compare with.";
    return List.of(
        new Incident(
            2,
            Snapshots.STARTED.plusSeconds(78),
            null,
            12.125,
            12.125,
            1,
            7,
            12,
            80.5,
            BULKHEAD,
            Kind.SEMAPHORE,
            "com.acme.Client.call",
            "They wait. " + slower,
            Incident.Cause.SLOWER_HOLDS,
            slower,
            List.of(
                new Incident.Affected("com.acme.Api.stock", 70.25, 12),
                new Incident.Affected(AWKWARD, 10.25, 0)),
            stalls().get(0)),
        new Incident(
            1,
            Snapshots.STARTED.plusSeconds(5),
            Snapshots.STARTED.plusSeconds(46),
            41,
            30,
            3,
            0,
            27,
            0,
            CACHE,
            Kind.MONITOR,
            "unknown",
            "They are refused. " + unknown,
            Incident.Cause.UNKNOWN,
            unknown,
            List.of(),
            stalls().get(1)));
  }

  private static List<Stall> stalls() {
    List<Stall.Group> groups =
        List.of(
            new Stall.Group(3, List.of("http-1", AWKWARD), SITE, STACK, 2.5),
            new Stall.Group(1, List.of(), "unknown", List.of(), 0));
    Stall.Link permits = new Stall.Link(BULKHEAD, Kind.SEMAPHORE, 6, 12, 17, true, SITE, groups);
    Stall.Link future = new Stall.Link("a future", Kind.FUTURE, 0, 2, 1, false, SITE, List.of());
    return List.of(
        new Stall(
            7,
            12.25,
            "They wait.",
            List.of(permits, future),
            List.of(future),
            new Stall.Root(
                4, List.of("batch"), "sleeping", "0af7651916cd43dd8448eb211c80319c", groups)),
        new Stall(
            0,
            1,
            "They are refused.",
            List.of(future),
            List.of(),
            new Stall.Root(0, List.of(), "not known", "", List.of())));
  }

  private static Finding withAllEvidence(long id, FindingType type) {
    return new Finding(
        id,
        type,
        CACHE,
        Kind.MONITOR,
        true,
        Confidence.SUSPECTED,
        true,
        2,
        AWKWARD,
        SITE,
        "com.acme.Client.call",
        List.of(SITE),
        List.of(),
        "lock.x.mute=" + type.label(),
        Snapshots.STARTED.plusMillis(1500),
        Snapshots.STARTED.plusSeconds(80),
        new Evidence(
            List.of("http-1"),
            List.of(CACHE),
            List.of(new Finding.CycleLock(Kind.CLASS_INIT, 2)),
            List.of(List.of(SITE), List.of()),
            List.of(new Candidate(SITE, List.of(SITE), 7)),
            List.of("java.lang.Thread.sleep(Native Method)"),
            3));
  }
}
