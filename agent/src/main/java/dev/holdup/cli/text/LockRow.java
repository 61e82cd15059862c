package dev.holdup.cli.text;

import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.LockSnapshot.Party;
import dev.holdup.base.model.LockSnapshot.Permits;
import dev.holdup.base.model.OpenEnum;
import dev.holdup.base.model.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What happened at one lock over a period.
 *
 * @param waitingPerSecond seconds waited per second, which is the mean number of waiters. Waits
 *     that are not over count as they go, or a lock that is stuck would show nothing
 * @param attempts acquisitions and failures
 * @param refused timeouts and rejections
 * @param waits counts by bucket of {@link Histogram#BOUNDS}, as are the holds
 * @param instead a note that is shown in place of the period's figures when those are unknown, and
 *     otherwise empty. With a note, {@code waitingPerSecond} and {@code refused} are upper bounds
 *     that only rank the row
 */
public record LockRow(
    LockSnapshot lock,
    double waitingPerSecond,
    long attempts,
    long refused,
    List<Long> waits,
    List<Long> holds,
    String instead) {

  /** The agent's last minute moves on in steps of 5 s, so it always covers this much. */
  private static final double LAST_MINUTE_SECONDS = 55;

  private static final Comparator<LockRow> WORST_FIRST =
      Comparator.comparingDouble(LockRow::waitingPerSecond)
          .thenComparingInt(row -> row.lock.waiters())
          .thenComparingLong(LockRow::refused)
          .thenComparingLong(LockRow::attempts)
          .reversed()
          .thenComparing(row -> row.lock.lock());

  private static final Comparator<LockRow> WORST_LATELY_FIRST =
      Comparator.comparingDouble((LockRow row) -> -row.lock.present().lastMinute().waitSeconds())
          .thenComparingLong(row -> -row.lock.present().lastMinute().refused())
          .thenComparing(WORST_FIRST);

  /**
   * What tells a lock from all others. A record's hash code would take the command long to link.
   */
  private static String key(String lock, OpenEnum<Kind> kind) {
    return kind.label() + '/' + lock;
  }

  private static String key(LockSnapshot lock) {
    return key(lock.lock(), lock.anyKind());
  }

  /** The rows for the time since the agent started, the one with the worst last minute first. */
  public static List<LockRow> since(Snapshot now) {
    double seconds = seconds(now.started(), now.time());
    return now.locks().stream()
        .map(lock -> of(null, lock, seconds))
        .sorted(WORST_LATELY_FIRST)
        .toList();
  }

  /** The rows for the time between two snapshots, worst first. */
  static List<LockRow> between(Snapshot before, Snapshot now) {
    Map<String, LockSnapshot> earlier = new HashMap<>();
    before.locks().forEach(lock -> earlier.put(key(lock), lock));
    double seconds = seconds(before.time(), now.time());
    return now.locks().stream()
        .map(
            lock -> {
              LockSnapshot then = earlier.get(key(lock));
              return then == null ? newlyListed(lock, seconds) : of(then, lock, seconds);
            })
        .sorted(WORST_FIRST)
        .toList();
  }

  static double seconds(Instant from, Instant to) {
    return Math.max(Duration.between(from, to).toMillis(), 1) / 1e3;
  }

  private static LockRow of(@Nullable LockSnapshot before, LockSnapshot now, double seconds) {
    return new LockRow(
        now,
        growth(before, now, LockSnapshot::secondsWaited) / seconds,
        (long)
            growth(before, now, lock -> lock.acquisitions() + lock.refused() + lock.interrupted()),
        (long) growth(before, now, LockSnapshot::refused),
        growth(before == null ? null : before.waits(), now.waits()),
        growth(before == null ? null : before.holds(), now.holds()),
        "");
  }

  /**
   * A lock that the earlier snapshot left out may be new, or may have come back with the totals of
   * hours. Nothing says which part of them fell into the period.
   */
  private static LockRow newlyListed(LockSnapshot lock, double seconds) {
    boolean minute = seconds <= LAST_MINUTE_SECONDS;
    double waited = minute ? lock.present().lastMinute().waitSeconds() : lock.secondsWaited();
    long refused = minute ? lock.present().lastMinute().refused() : lock.refused();
    String instead =
        "just listed: %s waited%s %s"
            .formatted(
                Figures.time(waited),
                refused > 0 ? " and " + Figures.count(refused) + " refused" : "",
                minute ? "in the last minute" : "since the start");
    boolean quiet = waited == 0 && refused == 0;
    return new LockRow(
        lock, waited / seconds, 0, refused, List.of(), List.of(), quiet ? "" : instead);
  }

  private static double growth(
      @Nullable LockSnapshot before, LockSnapshot now, ToDoubleFunction<LockSnapshot> total) {
    return Math.max(
        0, total.applyAsDouble(now) - (before == null ? 0 : total.applyAsDouble(before)));
  }

  private static List<Long> growth(@Nullable Histogram before, @Nullable Histogram now) {
    if (now == null || before == null) {
      return now == null ? List.of() : now.counts();
    }
    return IntStream.range(0, now.counts().size())
        .mapToObj(bucket -> Math.max(0, now.counts().get(bucket) - before.counts().get(bucket)))
        .toList();
  }

  /**
   * Chooses and orders the rows of a table: locks in a stall first, then the application's, and
   * otherwise as given.
   *
   * @param all whether to keep the locks that made nobody wait and have no active finding
   */
  static List<LockRow> shown(List<LockRow> rows, Snapshot now, boolean all) {
    Set<String> found =
        now.findings().stream()
            .filter(Finding::active)
            .map(finding -> key(finding.lock(), finding.anyKind()))
            .collect(Collectors.toSet());
    Set<String> stalled =
        now.stalls().stream()
            .flatMap(stall -> stall.chain().stream())
            .map(link -> key(link.lock(), link.anyKind()))
            .collect(Collectors.toSet());
    return rows.stream()
        .filter(row -> all || row.madeWait() || found.contains(key(row.lock)))
        .sorted(
            Comparator.comparing((LockRow row) -> !stalled.contains(key(row.lock)))
                .thenComparing(row -> row.lock.library()))
        .toList();
  }

  private boolean madeWait() {
    return lock.waiters() > 0 || refused > 0 || Figures.total(waits) > 0 || !instead.isEmpty();
  }

  /** The name, with the side of a read-write lock, whose two sides share one. */
  String name() {
    OpenEnum<Kind> kind = lock.anyKind();
    return lock.lock()
        + (kind == Kind.READ_LOCK ? " (read)" : kind == Kind.WRITE_LOCK ? " (write)" : "");
  }

  /** Who is in the way, as far as is known. Empty if nobody holds the lock or waits for it. */
  public String holder() {
    Permits permits = lock.permits();
    boolean unknown = permits != null && permits.holdersUnknown();
    if (!lock.holding().isEmpty()) {
      Party oldest = lock.holding().get(0);
      return "held %s by %s%s%s%s"
          .formatted(
              Figures.time(oldest.seconds()),
              oldest.thread(),
              lock.holding().size() > 1 || unknown ? " and others" : "",
              oldest.site().isEmpty() ? "" : " at " + Figures.shortFrame(oldest.site()),
              oldest.caller().isEmpty()
                  ? ""
                  : ", called from " + Figures.shortFrame(oldest.caller()));
    }
    if (permits != null && permits.available() <= 0 && (unknown || lock.waiters() > 0)) {
      return "empty, holders unknown";
    }
    if (lock.waiters() > 0 && lock.anyKind() == Kind.SEMAPHORE && permits == null) {
      return "a signal, which nobody holds";
    }
    return unknown || lock.waiters() > 0 ? "holder unknown" : "";
  }
}
