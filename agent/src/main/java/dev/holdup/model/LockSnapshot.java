package dev.holdup.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All instances that share a name and a kind, at one moment.
 *
 * @param generation the same object for as long as the totals go on from earlier ones, even across
 *     a time without series. Totals with another have begun again from zero. An exporter of
 *     increases keeps what it has sent under this as a weak key, which goes when the agent forgets
 *     the totals.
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
    Object generation,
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
   * What says how it stands now, where the totals cannot.
   *
   * @param holders how many holds are known, listed or not
   * @param waitingSeconds the ages of the waits that are not over, summed
   * @param minuteWaitSeconds the waiting in the last minute, over or not
   * @param minuteRefused the timeouts and rejections in the last minute
   */
  public record Present(
      int holders, double waitingSeconds, double minuteWaitSeconds, long minuteRefused) {
    public static final Present QUIET = new Present(0, 0, 0, 0);
  }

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
      long overdue,
      boolean estimated,
      boolean holdersUnknown) {}

  /**
   * A thread that holds or waits, for how long, and the frame where it asked.
   *
   * @param caller the application's frame, if the site is a library's; else empty
   */
  public record Party(String thread, double seconds, String site, String caller, long permits) {}

  /** For totals that no later ones go on from, such as those of a stored report. */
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
        "none",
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
   * The counters and histograms alone. They do not keep the generation alive.
   *
   * @param earlier totals of the same generation, whose holders may get their labels back
   */
  public LockSnapshot totals(@Nullable LockSnapshot earlier) {
    Map<String, Double> holders = new HashMap<>(earlier == null ? Map.of() : earlier.blamedSeconds);
    holders.putAll(blamedSeconds);
    return new LockSnapshot(
        lock,
        kind,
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
