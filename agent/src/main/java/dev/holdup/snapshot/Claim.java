package dev.holdup.snapshot;

import dev.holdup.clock.Clock;
import dev.holdup.config.Tuning;
import dev.holdup.diagnose.Findings;
import dev.holdup.library.KnownLibraries;
import dev.holdup.model.Kind;
import dev.holdup.model.Outcome;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One name's claim to series of its own, as of the last review. Its trouble is the time that
 * threads have waited for it, with {@code slow} for each failure.
 */
final class Claim {
  /** A slow hold may be the first sign of trouble. Most are a start-up's, and nothing follows. */
  static final long TRIAL = 120 * Clock.SECONDS;

  /** Trouble counts for as long as a finding about a past event does. */
  static final long QUIET = Findings.REMEMBERED;

  /** Long enough for a redeployed application to take up its names again. */
  static final long UNUSED = 600 * Clock.SECONDS;

  /** Events that name it may still be on their way to the watchdog. */
  private static final long SETTLED = Clock.SECONDS;

  /** Old trouble fades, so that a lock from the start-up yields to one that is in the way now. */
  private static final long HALF_LIFE = 300 * Clock.SECONDS;

  /** By how much one troubled lock must beat another, so that two alike do not take turns. */
  private static final int MARGIN = 4;

  /** A library's lock matters from a tenth of a thread's time, or a queue that makes a stall. */
  private static final double SECONDS_A_MINUTE = 6;

  /** It keeps its series for this long afterwards. Most such trouble is a start-up's. */
  static final long LIBRARY_QUIET = 300 * Clock.SECONDS;

  private enum Rank {
    /** Its code is unloaded or its instances are gone, and it has not been in anyone's way. */
    GONE,
    HARMLESS,
    TROUBLED_LIBRARY,
    TROUBLED,
    FAULTY
  }

  static final Comparator<Claim> WEAKEST_FIRST =
      Comparator.<Claim, Rank>comparing(claim -> claim.rank)
          .thenComparingDouble(claim -> claim.recent)
          .thenComparing(claim -> claim.lasting);

  final LockStats stats;

  /** Whether an option names it, which gives it a place beyond {@code max-locks}. */
  final boolean named;

  private final boolean atOnce;
  private final boolean exportAll;
  private final long slowMicros;

  private Rank rank = Rank.HARMLESS;
  private boolean lasting;
  private boolean wanted;
  private boolean tried;
  private long reviewed;
  private long used;
  private long trialEnds;
  private long troubledUntil;

  // Trouble, in microseconds: all of it, what has been answered with series, and its faded sum.
  private long trouble;
  private long answered;
  private double recent;

  Claim(LockStats stats, boolean configured, Tuning tuning, long now) {
    this.stats = stats;
    named = configured && !stats.name.equals(StatsTable.OTHER);
    atOnce = named || isLimit() || tuning.exportAll();
    exportAll = tuning.exportAll();
    slowMicros = Math.max(1, tuning.slow().toNanos() / 1000);
    reviewed = now;
    used = now;
    trialEnds = now;
    troubledUntil = now;
  }

  /**
   * Brings it up to date.
   *
   * @param waiting the ages of the waits that are not over, summed, in nanoseconds; null if nobody
   *     holds it or waits for it
   * @param faulty whether it has an active finding
   */
  void review(long now, @Nullable Long waiting, boolean faulty) {
    boolean wasTroubled = isTroubled(reviewed);
    addTrouble(now, waiting == null ? 0 : waiting);
    boolean library = !named && !exportAll && isLibrarys(stats);
    if (faulty || (library ? matters() : trouble - answered >= slowMicros)) {
      troubledUntil = now + (library && !faulty ? LIBRARY_QUIET : QUIET);
      answered = trouble;
    } else if (wasTroubled && !isTroubled(now)) {
      // It starts afresh, or the next brief wait would bring it straight back.
      answered = trouble;
    }
    if (!tried && !library && stats.isNotable()) {
      tried = true;
      trialEnds = now + TRIAL;
    }
    reviewed = now;
    used = stats.isRetained() || waiting != null ? now : used;
    lasting = stats.isLasting();
    if (isTroubled(now)) {
      Rank troubled = library && !faulty ? Rank.TROUBLED_LIBRARY : Rank.TROUBLED;
      rank = faulty && stats.isSuspected() ? Rank.FAULTY : troubled;
    } else {
      rank = used == now ? Rank.HARMLESS : Rank.GONE;
    }
    boolean earned =
        (atOnce && !library && stats.isOutsideTheJdk()) || isTroubled(now) || now < trialEnds;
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
  private boolean matters() {
    return stats.lately.waitSeconds() >= SECONDS_A_MINUTE
        || stats.lately.queueing() >= Clock.SECONDS
        || (stats.kind == Kind.EXECUTOR && stats.lately.refused() > 0);
  }

  /** Whether it competes for the few places that libraries' locks have. */
  boolean isRationed() {
    return rank == Rank.TROUBLED_LIBRARY;
  }

  private void addTrouble(long now, long waiting) {
    long refused = stats.failures(Outcome.TIMEOUT) + stats.failures(Outcome.REJECTED);
    stats.lately.note(now, stats.waits.sumSeconds() + waiting / 1e9, refused);
    long failures = refused + stats.failures(Outcome.INTERRUPTED) + stats.unmatched.get();
    long total =
        Math.round(stats.waits.sumSeconds() * 1e6 + waiting / 1e3 + (double) failures * slowMicros);
    if (recent > 0) {
      recent *= Math.pow(0.5, (double) (now - reviewed) / HALF_LIFE);
    }
    // A wait that has just ended may for a moment be in neither sum.
    recent += (double) Math.max(0, total - trouble);
    trouble = Math.max(total, trouble);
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
  boolean beats(Claim holder) {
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
