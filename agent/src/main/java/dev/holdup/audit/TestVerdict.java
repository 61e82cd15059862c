package dev.holdup.audit;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.libraries.adapter.Usage;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is wrong with a test that has ended, as things stand at one moment. */
final class TestVerdict {
  /** JUnit's workers take and return permits of their own while a test waits for its children. */
  private static final String JUNIT = "org.junit.platform.engine.";

  /** A thread that has completed its future has yet to end. */
  private static final long TO_END = 100 * Clock.MILLIS;

  /** How many graces the test's unfinished work has, when it is not known what that will do. */
  private static final int GRACES_FOR_WORK = 10;

  private final TestRun test;
  private final Adapters adapters;
  private final @Nullable ReturnChances prospects;
  private final List<AssertionError> failures = new ArrayList<>();
  private final Map<Balance, Long> leaked = new HashMap<>();
  private final Set<Balance> awaited = new HashSet<>();
  private boolean open;
  private boolean awaitsAThread;
  private boolean awaitsWork;
  private boolean incomplete;

  /**
   * The prospects cost stacks, and are null during the grace, when all that is out is waited for.
   */
  TestVerdict(
      TestRun test,
      List<TestThread> strands,
      Adapters adapters,
      @Nullable ReturnChances prospects) {
    this.test = test;
    this.adapters = adapters;
    this.prospects = prospects;
    test.balances().forEach(this::judge);
    judgeLoans();
    strands.forEach(this::judgeLocks);
    byName(test.refused(), FindingType.UNMATCHED_RELEASE)
        .forEach(releases -> failures.add(Failures.refused(releases)));
  }

  List<AssertionError> failures() {
    return failures;
  }

  /** Whether something is out that does not count yet, since it may still come back. */
  boolean isIncomplete() {
    return incomplete;
  }

  /** The balances of which that is so. */
  Set<Balance> awaited() {
    return awaited;
  }

  /**
   * For how long another thread could still change it, in nanoseconds from the start of the wait.
   *
   * @param age how long before that start the test ended
   */
  long patience(long age) {
    long grace = test.terms.grace().toNanos();
    return Math.max(
        open ? grace : awaitsAThread ? TO_END : 0, awaitsWork ? GRACES_FOR_WORK * grace - age : 0);
  }

  long leaked(Balance balance) {
    return leaked.getOrDefault(balance, 0L);
  }

  static boolean isExcused(TestRun test, FindingType type, LockStats stats) {
    return stats.options.silences(type) || test.terms.excused().test(stats.name);
  }

  private List<TestCall> proven(List<TestCall> deeds, FindingType type) {
    awaitsAThread |= deeds.stream().anyMatch(CallOwnership::awaitsItsThread);
    return deeds.stream()
        .filter(
            deed -> {
              LockStats stats = deed.stats;
              return !isExcused(test, type, stats)
                  && !stats.key.startsWith(JUNIT)
                  && (stats.kind == Kind.POOL || !adapters.isInsidePool(stats.key))
                  && CallOwnership.isTests(deed)
                  && CallOwnership.frames(deed.stack).noneMatch(KnownLibraries::isKeeper);
            })
        .toList();
  }

  private Collection<List<TestCall>> byName(List<TestCall> deeds, FindingType type) {
    return proven(deeds, type).stream()
        .collect(Collectors.groupingBy(deed -> deed.stats, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private void judge(Balance balance) {
    if (!balance.limit.canLeak()) {
      return;
    }
    LimitBalances.Standing standing = balance.tally.read(balance);
    FindingType type =
        balance.tally.kind.hasPermits() ? FindingType.PERMIT_LEAK : FindingType.LOCK_LEAK;
    List<TestCall> taken = proven(standing.taken(), type);
    long out = taken.stream().mapToLong(deed -> deed.left).sum() - standing.excused();
    out = out <= 0 ? 0 : Math.min(out, balance.limit.used(taken.get(0).stats.kind));
    if (out > 0) {
      long due = judgeOut(type, out, taken, false);
      leaked.put(balance, due);
      if (due < out) {
        awaited.add(balance);
      }
    }
    if (balance.limit.isFullyKnown()) {
      List<TestCall> releases = proven(standing.releases(), FindingType.UNMATCHED_RELEASE);
      // Any of them may be the extra one, so all must be the test's.
      if (standing.surplus() > 0
          && !releases.isEmpty()
          && releases.size() == standing.releases().size()) {
        failures.add(Failures.surplus(standing.surplus(), releases));
      }
      open |= standing.undecided();
    }
  }

  /**
   * Decides which of a test's open holds are leaks. Every permit, object and lock comes here.
   *
   * @param out how many are out, of those that these acquires took
   * @param owned whether only the thread that took them can give them back
   * @return for how many the test fails
   */
  private long judgeOut(FindingType type, long out, List<TestCall> acquires, boolean owned) {
    boolean last = test.isJudged();
    List<TestCall> due = new ArrayList<>();
    long count = out;
    boolean busy = false;
    for (TestCall deed : acquires) {
      boolean kept =
          !last
              && (CallOwnership.isExtensions(deed)
                  || (prospects != null && prospects.isEntrusted(deed)));
      ReturnChance prospect =
          kept || prospects == null ? ReturnChance.NONE : prospects.of(deed, owned);
      if (kept || prospect == ReturnChance.RETURNING) {
        count -= deed.left;
        incomplete = true;
        // Nothing comes after the last verdict, so it waits to see how that work ends.
        awaitsWork |= last;
      } else {
        due.add(deed);
        busy |= prospect == ReturnChance.BUSY;
      }
      open |=
          !kept
              && (!owned || (deed.thread.isAlive() && !deed.thread.equals(Thread.currentThread())));
    }
    if (count <= 0 || due.isEmpty()) {
      return 0;
    }
    awaitsWork |= busy;
    failures.add(Failures.leak(type, count, due, busy));
    return count;
  }

  private void judgeLoans() {
    List<TestCall> out =
        test.borrowed().stream().filter(TestVerdict::isOut).map(TestRun.Borrowed::deed).toList();
    for (List<TestCall> borrows : byName(out, FindingType.PERMIT_LEAK)) {
      judgeOut(FindingType.PERMIT_LEAK, borrows.size(), borrows, false);
    }
  }

  /** Closing the pool returns nothing, whatever it does to its items. */
  private static boolean isOut(TestRun.Borrowed one) {
    PoolLimit pool = one.pool();
    if (one.loan().isOver() || !pool.canLeak()) {
      return false;
    }
    Usage usage = pool.usageNow();
    return usage == null
        || pool.adapter.has(Quirk.DECLARED)
        || (usage.used() > 0 && pool.adapter.isOut(one.item()));
  }

  private void judgeLocks(TestThread strand) {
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
  private void judgeLock(List<TestThread.Entered> entries) {
    TestThread.Entered first = entries.get(0);
    Thread thread = first.deed().thread;
    Kind kind = first.deed().stats.kind;
    // The JDK forgets the read holds of a thread that has ended.
    int held =
        kind == Kind.READ_LOCK && !thread.isAlive()
            ? SyncInternals.holdCount(first.sync(), kind)
            : SyncInternals.holdCount(first.sync(), kind, thread);
    List<TestCall> taken =
        proven(entries.stream().map(TestThread.Entered::deed).toList(), FindingType.LOCK_LEAK);
    int missing = Math.min(taken.size(), held - first.before());
    if (missing > 0) {
      judgeOut(FindingType.LOCK_LEAK, missing, taken, true);
    }
  }
}
