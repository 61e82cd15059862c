package dev.holdup.base.model;

import static dev.holdup.base.model.InReport.Presence.INLINE;
import static dev.holdup.base.model.InReport.Presence.NEVER;
import static dev.holdup.base.model.InReport.Presence.OPTIONAL;
import static dev.holdup.base.model.InReport.Presence.UNLESS_EMPTY;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All instances that share a name and a kind, at one moment.
 *
 * <p>The components are the published fields of the report, and so are those of the nested records.
 *
 * @param generation identifies one unbroken run of totals, even across a time without a series. A
 *     different object means that the totals began again from zero. An exporter that sends
 *     increases uses it as a weak key for what it last sent, so that its entry goes when the agent
 *     forgets the lock.
 * @param library whether only a library or the JDK takes it, for itself
 * @param failures one entry for each outcome but {@link Outcome#ACQUIRED}
 * @param holds null for a signal and for a lock of the JDK's own, which have no holds
 * @param blamedSeconds by the holder's {@code Class.method}: the five that have caused most waiting
 *     lately, and {@code other}
 * @param permits null unless the lock is a pool, an executor, or a semaphore used as a limit
 * @param holding the oldest holders, up to a bound
 * @param waiting the oldest waiters, up to a bound
 */
public record LockSnapshot(
    @InReport(NEVER) Object generation,
    String lock,
    @InReport(name = "kind") OpenEnum<Kind> anyKind,
    @InReport(OPTIONAL) boolean library,
    long acquisitions,
    Map<Outcome, Long> failures,
    long unmatchedReleases,
    Histogram waits,
    @InReport(OPTIONAL) @Nullable Histogram holds,
    int waiters,
    double oldestWaitSeconds,
    double oldestHoldSeconds,
    Map<String, Double> blamedSeconds,
    @InReport(OPTIONAL) @Nullable Permits permits,
    List<Party> holding,
    List<Party> waiting,
    @InReport(INLINE) Present present) {

  /** For the agent's own locks. Code that reads a report must use {@link #anyKind}. */
  public Kind kind() {
    return (Kind) anyKind;
  }

  /** All the waiting since the start, including the waits that have not ended. */
  public double secondsWaited() {
    return waits.sumSeconds() + present.waitingSeconds();
  }

  /**
   * Timeouts and rejections. An interrupted caller was cancelled, and the lock did not refuse it.
   */
  public long refused() {
    return failures.getOrDefault(Outcome.TIMEOUT, 0L) + failures.getOrDefault(Outcome.REJECTED, 0L);
  }

  public long interrupted() {
    return failures.getOrDefault(Outcome.INTERRUPTED, 0L);
  }

  /**
   * The lock's current and recent state, which totals since the start do not show.
   *
   * @param holders how many holds are known, listed or not
   * @param waitingSeconds the ages of the waits that are not over, summed
   * @param demand null unless it is a semaphore or a pool that has been used outside an incident
   */
  public record Present(
      @InReport(OPTIONAL) int holders,
      @InReport(OPTIONAL) double waitingSeconds,
      @InReport(OPTIONAL) LastMinute lastMinute,
      @InReport(OPTIONAL) @Nullable PeakDemand demand) {
    public static final Present QUIET = new Present(0, 0, 0, 0);

    public Present(int holders, double waitingSeconds, double minuteWait, long minuteRefused) {
      this(holders, waitingSeconds, new LastMinute(minuteWait, minuteRefused), null);
    }
  }

  /**
   * The most permits that were wanted at once outside an incident: in use, waited for and refused
   * together.
   *
   * @param limit what it was then. Both figures are those of one instance
   */
  public record PeakDemand(long peak, long limit, Instant time) {}

  /** The last minute's waiting, ended or not, and its timeouts and rejections. */
  public record LastMinute(double waitSeconds, long refused) {}

  /**
   * The permit gauges, summed over instances.
   *
   * @param overdue those of the leaked that have been out for {@code leak}, and are not just a
   *     trend
   * @param estimated whether a limit is an estimate, because the semaphore is older than the agent
   * @param holdersUnknown whether permits are out that were taken before the agent could see it
   */
  public record Permits(
      long limit,
      long available,
      long used,
      long exhausted,
      long excess,
      long leaked,
      @InReport(OPTIONAL) long overdue,
      boolean estimated,
      boolean holdersUnknown) {}

  /**
   * A thread that holds or waits, for how long, and the frame where it asked.
   *
   * @param caller the application's frame, if the site is a library's; else empty
   */
  public record Party(
      String thread,
      double seconds,
      String site,
      @InReport(UNLESS_EMPTY) String caller,
      long permits) {}

  /** Makes one with no generation, for totals that no exporter will follow over time. */
  public LockSnapshot(
      String lock,
      Kind kind,
      boolean library,
      long acquisitions,
      Map<Outcome, Long> failures,
      long unmatchedReleases,
      Histogram waits,
      @Nullable Histogram holds,
      int waiters,
      double oldestWaitSeconds,
      double oldestHoldSeconds,
      Map<String, Double> blamedSeconds,
      @Nullable Permits permits,
      List<Party> holding,
      List<Party> waiting,
      Present present) {
    this(
        "",
        lock,
        kind,
        library,
        acquisitions,
        failures,
        unmatchedReleases,
        waits,
        holds,
        waiters,
        oldestWaitSeconds,
        oldestHoldSeconds,
        blamedSeconds,
        permits,
        holding,
        waiting,
        present);
  }

  /**
   * Returns a copy with only the counters and histograms. It has no generation, so it can be the
   * value in a map whose weak key is the generation.
   *
   * @param earlier totals of the same generation. Their blame is kept for the holders that have no
   *     label now, since those may get one again
   */
  public LockSnapshot totals(@Nullable LockSnapshot earlier) {
    Map<String, Double> holders = new HashMap<>(earlier == null ? Map.of() : earlier.blamedSeconds);
    holders.putAll(blamedSeconds);
    return new LockSnapshot(
        lock,
        kind(),
        library,
        acquisitions,
        failures,
        unmatchedReleases,
        waits,
        holds,
        0,
        0,
        0,
        holders,
        null,
        List.of(),
        List.of(),
        Present.QUIET);
  }
}
