package dev.holdup.analysis.series;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One name's claim to series of its own, as of the last review. Names compete by their {@link
 * Rank}, and within a rank by their recent trouble: the time that threads have waited, with {@code
 * slow} for each failure.
 */
final class SeriesClaim {
  /** A hold of {@code slow} gives series once, for this long. Most such holds are a start-up's. */
  private static final long AFTER_A_SLOW_HOLD = 120 * Clock.SECONDS;

  /** Trouble counts for as long as a finding about a past event does. */
  static final long QUIET = Findings.REMEMBERED;

  /** Long enough for a redeployed application to take up its names again. */
  static final long UNUSED = 600 * Clock.SECONDS;

  /** Events that name it may still be on their way to the watchdog. */
  private static final long SETTLED = Clock.SECONDS;

  // Series that come and go break every rate() over them. Ranked by the last minute alone, two
  // locks that are busy in turns would swap places each time. So trouble halves only every five
  // minutes, and a newcomer of the same rank must have four times as much.
  private static final long HALF_LIFE = 300 * Clock.SECONDS;
  private static final int MARGIN = 4;

  /** A library's lock matters from a tenth of a thread's time, or a queue that makes a stall. */
  private static final double SECONDS_A_MINUTE = 6;

  /** It keeps its series for this long afterwards. Most such trouble is a start-up's. */
  static final long LIBRARY_QUIET = 300 * Clock.SECONDS;

  /** Sums of seconds are not exact, and one failure must count as a whole {@code slow}. */
  private static final double ROUNDING = 1e-6;

  private enum Rank {
    /** Its code is unloaded or its instances are gone, and it has not been in anyone's way. */
    GONE,
    HARMLESS,
    TROUBLED_LIBRARY,
    TROUBLED,
    FAULTY
  }

  static final Comparator<SeriesClaim> WEAKEST_FIRST =
      Comparator.<SeriesClaim, Rank>comparing(claim -> claim.rank)
          .thenComparingDouble(claim -> claim.recent)
          .thenComparing(claim -> claim.lasting);

  final LockStats stats;

  /** Whether an option names it, which gives it a place beyond {@code max-locks}. */
  final boolean named;

  private final boolean atOnce;
  private final boolean exportAll;
  private final double slow;

  private Rank rank = Rank.HARMLESS;
  private boolean lasting;

  /** Its trouble since the start, in seconds, and the same with each part faded by its age. */
  private double trouble;

  private double recent;

  /** Its trouble when that last gave it series. */
  private double answered;

  /** Zero until it has had a slow hold. */
  private long slowHoldUntil;

  private boolean wanted;

  private long reviewed;
  private long used;

  private long troubledUntil;

  SeriesClaim(LockStats stats, boolean configured, Tuning tuning, long now) {
    this.stats = stats;
    named = configured && !stats.name.equals(StatsTable.OTHER);
    atOnce = named || isLimit() || tuning.exportAll();
    exportAll = tuning.exportAll();
    slow = Math.max(1000, tuning.slow().toNanos()) / 1e9;
    reviewed = now;
    used = now;

    troubledUntil = now;
  }

  /**
   * Brings it up to date.
   *
   * @param gauges null if nobody holds it or waits for it
   * @param faulty whether it has an active finding
   */
  void review(long now, @Nullable Gauges gauges, boolean faulty) {
    boolean wasTroubled = isTroubled(reviewed);
    long refused = stats.refused();
    double waited = stats.waits.sumSeconds() + (gauges == null ? 0 : gauges.waitingSeconds(now));
    stats.lately.note(now, waited, refused);

    // A wait that has just ended may for a moment be in neither sum.
    double total =
        Math.max(
            trouble,
            waited
                + slow * (refused + stats.failures(Outcome.INTERRUPTED) + stats.unmatched.get()));
    recent = recent * Math.pow(0.5, (double) (now - reviewed) / HALF_LIFE) + total - trouble;
    trouble = total;
    boolean library = !named && !exportAll && isLibrarys(stats);
    if (faulty || (library ? matters(now) : trouble - answered >= slow * (1 - ROUNDING))) {
      troubledUntil = now + (library && !faulty ? LIBRARY_QUIET : QUIET);
      answered = trouble;
    } else if (wasTroubled && !isTroubled(now)) {
      // It starts afresh, or the next brief wait would bring it straight back.
      answered = trouble;
    }
    if (slowHoldUntil == 0 && !library && stats.isNotable()) {
      slowHoldUntil = now + AFTER_A_SLOW_HOLD;
    }
    reviewed = now;
    used = stats.isRetained() || gauges != null ? now : used;
    lasting = stats.isLasting();
    if (isTroubled(now)) {
      Rank troubled = library && !faulty ? Rank.TROUBLED_LIBRARY : Rank.TROUBLED;
      rank = faulty && stats.isSuspected() ? Rank.FAULTY : troubled;
    } else {
      rank = used == now ? Rank.HARMLESS : Rank.GONE;
    }
    boolean earned =
        (atOnce && !library && stats.isOutsideTheJdk()) || isTroubled(now) || now < slowHoldUntil;
    wanted =
        !stats.options.ignore()
            && Kind.RECORDED.contains(stats.kind)
            && (named ? wanted || earned : earned && (faulty || now - used < UNUSED));
  }

  /** Semaphores and pools are mostly what users configure, whichever code takes them. */
  static boolean isLibrarys(LockStats stats) {
    boolean configured =
        isLimit(stats) && stats.isOutsideTheJdk() && !KnownLibraries.isSignal(stats.key);
    return !stats.isApplications() && !configured;
  }

  /** A failed {@code tryLock} is routine in a library, and a rejected task is not. */
  private boolean matters(long now) {
    return (stats.wasContended() && stats.lately.level.nanos(now) >= Clock.SECONDS)
        || stats.lately.waitSeconds() >= SECONDS_A_MINUTE
        || stats.lately.queueing() >= Clock.SECONDS
        || (stats.kind == Kind.EXECUTOR && stats.lately.refused() > 0);
  }

  /** Whether it competes for the few places that libraries' locks have. */
  boolean isRationed() {
    return rank == Rank.TROUBLED_LIBRARY;
  }

  private boolean isTroubled(long time) {
    return time < troubledUntil;
  }

  /** Semaphores and pools have their series at once, and places of their own. */
  boolean isLimit() {
    return isLimit(stats);
  }

  private static boolean isLimit(LockStats stats) {
    return stats.kind == Kind.SEMAPHORE || stats.kind == Kind.POOL;
  }

  boolean wantsSeries() {
    return wanted;
  }

  /** Whether it should have this one's place. */
  boolean beats(SeriesClaim holder) {
    return switch (rank) {
      case GONE -> false;
      // Generated code would otherwise bring new series with each collection.
      case HARMLESS -> lasting && holder.rank == Rank.GONE;
      case TROUBLED_LIBRARY, TROUBLED, FAULTY ->
          rank == holder.rank ? recent > MARGIN * holder.recent : rank.compareTo(holder.rank) > 0;
    };
  }

  /** Whether nothing has been able to add to its totals for a while. */
  boolean isAbandoned() {
    return !named && reviewed - used >= SETTLED;
  }
}
