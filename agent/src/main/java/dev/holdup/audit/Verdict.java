package dev.holdup.audit;

import dev.holdup.adapters.Adapters;
import dev.holdup.adapters.Usage;
import dev.holdup.clock.Clock;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Stamps;
import dev.holdup.jdk.SyncInternals;
import dev.holdup.model.FindingType;
import dev.holdup.model.Kind;
import dev.holdup.permits.Role;
import dev.holdup.permits.WatchedSemaphore;
import dev.holdup.pools.WatchedPool;
import dev.holdup.pools.WatchedStamps;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What is wrong with a test that has ended, as things stand at one moment. */
final class Verdict {
  /** JUnit's workers take and return permits of their own while a test waits for its children. */
  private static final String JUNIT = "org.junit.platform.engine.";

  /** A thread that has completed its future has yet to end. */
  private static final long TO_END = 100 * Clock.MILLIS;

  private final TestRun test;
  private final Adapters adapters;
  private final List<AssertionError> failures = new ArrayList<>();
  private final Map<Balance, Long> leaked = new HashMap<>();
  private boolean open;
  private boolean awaitsAThread;

  Verdict(TestRun test, List<Strand> strands, Adapters adapters) {
    this.test = test;
    this.adapters = adapters;
    test.balances().forEach(this::judge);
    judgeLoans();
    strands.forEach(this::judgeLocks);
    byName(test.refused(), FindingType.UNMATCHED_RELEASE)
        .forEach(releases -> failures.add(Failures.refused(releases)));
  }

  List<AssertionError> failures() {
    return failures;
  }

  /** For how long after the test's end another thread could still change it, in nanoseconds. */
  long patience() {
    return open ? test.terms.grace().toNanos() : awaitsAThread ? TO_END : 0;
  }

  long leaked(Balance balance) {
    return leaked.getOrDefault(balance, 0L);
  }

  static boolean isExcused(TestRun test, FindingType type, LockStats stats) {
    return stats.options.silences(type) || test.terms.excused().test(stats.name);
  }

  private List<Deed> proven(List<Deed> deeds, FindingType type) {
    awaitsAThread |= deeds.stream().anyMatch(Proof::awaitsItsThread);
    return deeds.stream()
        .filter(
            deed -> {
              LockStats stats = deed.stats;
              return !isExcused(test, type, stats)
                  && !stats.key.startsWith(JUNIT)
                  && (stats.kind == Kind.POOL || !adapters.isInsidePool(stats.key))
                  && Proof.isTests(deed);
            })
        .toList();
  }

  private Collection<List<Deed>> byName(List<Deed> deeds, FindingType type) {
    return proven(deeds, type).stream()
        .collect(Collectors.groupingBy(deed -> deed.stats, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private void judge(Balance balance) {
    if (balance.limit instanceof WatchedSemaphore semaphore && semaphore.role() != Role.LIMIT) {
      return;
    }
    Tally.Standing standing = balance.tally.read(balance);
    FindingType type =
        balance.limit instanceof WatchedStamps ? FindingType.LOCK_LEAK : FindingType.PERMIT_LEAK;
    List<Deed> taken = proven(standing.taken(), type);
    long out = taken.stream().mapToLong(deed -> deed.left).sum() - standing.excused();
    out = out <= 0 ? 0 : Math.min(out, used(balance.limit, taken.get(0).stats.kind));
    if (out > 0) {
      leaked.put(balance, out);
      failures.add(Failures.leak(type, out, taken));
      open = true;
    }
    if (balance.limit instanceof WatchedSemaphore semaphore && semaphore.isFullyKnown()) {
      List<Deed> releases = proven(standing.releases(), FindingType.UNMATCHED_RELEASE);
      // Any of them may be the extra one, so all must be the test's.
      if (standing.surplus() > 0
          && !releases.isEmpty()
          && releases.size() == standing.releases().size()) {
        failures.add(Failures.surplus(standing.surplus(), releases));
      }
      open |= standing.undecided();
    }
  }

  /** The limit's own count has the last word, where it has one. */
  private static long used(Object limit, Kind kind) {
    if (limit instanceof WatchedStamps stamps) {
      return Stamps.count(stamps.get(), kind == Kind.READ_LOCK ? Hooks.READ : Hooks.WRITE);
    }
    if (limit instanceof WatchedPool pool) {
      Usage usage = pool.adapter.isDeclared() ? null : pool.usageNow();
      return usage == null ? Long.MAX_VALUE : usage.used();
    }
    return ((WatchedSemaphore) limit).used();
  }

  private void judgeLoans() {
    List<Deed> out =
        test.borrowed().stream().filter(Verdict::isOut).map(TestRun.Borrowed::deed).toList();
    for (List<Deed> borrows : byName(out, FindingType.PERMIT_LEAK)) {
      failures.add(Failures.leak(FindingType.PERMIT_LEAK, borrows.size(), borrows));
      open = true;
    }
  }

  /** Closing the pool returns nothing, whatever it does to its items. */
  private static boolean isOut(TestRun.Borrowed one) {
    WatchedPool pool = one.pool();
    if (one.loan().isOver() || !pool.canLeak()) {
      return false;
    }
    Usage usage = pool.usageNow();
    boolean poolAgrees =
        usage == null
            || pool.adapter.isDeclared()
            || (usage.used() > 0 && pool.adapter.isOut(one.item()));
    return poolAgrees
        && Proof.frames(one.deed().stack)
            .noneMatch(frame -> pool.adapter.isKeeper(frame.getClassName()));
  }

  private void judgeLocks(Strand strand) {
    strand.locksOf(test).stream()
        .collect(
            Collectors.groupingBy(
                one -> List.of(one.sync(), one.deed().stats.kind),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .forEach(this::judgeLock);
  }

  /** Takes one thread's entries into one lock. A thread that awaits a condition holds nothing. */
  private void judgeLock(List<Strand.Entered> entries) {
    Strand.Entered first = entries.get(0);
    Thread thread = first.deed().thread;
    Kind kind = first.deed().stats.kind;
    // The JDK forgets the read holds of a thread that has ended.
    int held =
        kind == Kind.READ_LOCK && !thread.isAlive()
            ? SyncInternals.holdCount(first.sync(), kind)
            : SyncInternals.holdCount(first.sync(), kind, thread);
    List<Deed> taken =
        proven(entries.stream().map(Strand.Entered::deed).toList(), FindingType.LOCK_LEAK);
    int missing = Math.min(taken.size(), held - first.before());
    if (missing > 0) {
      failures.add(Failures.leak(FindingType.LOCK_LEAK, missing, taken));
      open |= thread.isAlive() && !thread.equals(Thread.currentThread());
    }
  }
}
