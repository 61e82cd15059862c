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
  private static final long THREAD_EXIT_NANOS = 100 * Clock.MILLIS;

  /** How many grace periods to wait for unfinished work that may or may not release. */
  private static final int GRACES_FOR_WORK = 10;

  private final TestRun test;
  private final Adapters adapters;
  private final @Nullable ReturnChances chances;
  private final List<AssertionError> failures = new ArrayList<>();
  private final Map<Balance, Long> leaked = new HashMap<>();
  private final Set<Balance> awaited = new HashSet<>();
  private boolean open;
  private boolean awaitsAThread;
  private boolean awaitsWork;
  private boolean incomplete;

  /**
   * Judges a test.
   *
   * @param chances null during the grace period, when every open hold is waited for and no stacks
   *     are taken
   */
  TestVerdict(
      TestRun test,
      List<TestThread> testThreads,
      Adapters adapters,
      @Nullable ReturnChances chances) {
    this.test = test;
    this.adapters = adapters;
    this.chances = chances;
    test.balances().forEach(this::judge);
    judgeLoans();
    testThreads.forEach(this::judgeLocks);
    byName(test.refused(), FindingType.UNMATCHED_RELEASE)
        .forEach(releases -> failures.add(Failures.refused(releases)));
  }

  List<AssertionError> failures() {
    return failures;
  }

  /** Whether the test holds something that is not reported yet, since it may be released. */
  boolean isIncomplete() {
    return incomplete;
  }

  /** The balances that make the verdict {@linkplain #isIncomplete incomplete}. */
  Set<Balance> awaited() {
    return awaited;
  }

  /**
   * How long to wait for other threads to change the verdict, in nanoseconds from the start of the
   * wait.
   *
   * @param age how long before that start the test ended
   */
  long waitNanos(long age) {
    long grace = test.rules.grace().toNanos();
    return Math.max(
        open ? grace : awaitsAThread ? THREAD_EXIT_NANOS : 0,
        awaitsWork ? GRACES_FOR_WORK * grace - age : 0);
  }

  long leaked(Balance balance) {
    return leaked.getOrDefault(balance, 0L);
  }

  static boolean isExcused(TestRun test, FindingType type, LockStats stats) {
    return stats.options.silences(type) || test.rules.excused().test(stats.name);
  }

  private List<TestCall> chargeable(List<TestCall> calls, FindingType type) {
    awaitsAThread |= calls.stream().anyMatch(CallOwnership::awaitsItsThread);
    return calls.stream()
        .filter(
            call -> {
              LockStats stats = call.stats;
              return !isExcused(test, type, stats)
                  && !stats.key.startsWith(JUNIT)
                  && (stats.kind == Kind.POOL || !adapters.isInsidePool(stats.key))
                  && CallOwnership.belongsToTest(call)
                  && CallOwnership.frames(call.stack).noneMatch(KnownLibraries::isKeeper);
            })
        .toList();
  }

  private Collection<List<TestCall>> byName(List<TestCall> calls, FindingType type) {
    return chargeable(calls, type).stream()
        .collect(Collectors.groupingBy(call -> call.stats, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private void judge(Balance balance) {
    if (!balance.limit.canLeak()) {
      return;
    }
    LimitBalances.Standing standing = balance.limitBalances.read(balance);
    FindingType type =
        balance.limitBalances.kind.hasPermits() ? FindingType.PERMIT_LEAK : FindingType.LOCK_LEAK;
    List<TestCall> taken = chargeable(standing.taken(), type);
    long out = taken.stream().mapToLong(call -> call.left).sum() - standing.excused();
    out = out <= 0 ? 0 : Math.min(out, balance.limit.used(taken.get(0).stats.kind));
    if (out > 0) {
      long due = judgeOut(type, out, taken, false);
      leaked.put(balance, due);
      if (due < out) {
        awaited.add(balance);
      }
    }
    if (balance.limit.isFullyKnown()) {
      List<TestCall> releases = chargeable(standing.releases(), FindingType.UNMATCHED_RELEASE);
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
   * @param out how many permits of these acquires are still held
   * @param owned whether only the thread that took them can give them back
   * @return how many are reported as leaked
   */
  private long judgeOut(FindingType type, long out, List<TestCall> acquires, boolean owned) {
    boolean last = test.isJudged();
    List<TestCall> due = new ArrayList<>();
    long count = out;
    boolean busy = false;
    for (TestCall call : acquires) {
      boolean kept =
          !last
              && (CallOwnership.belongsToExtension(call)
                  || (chances != null && chances.isEntrusted(call)));
      ReturnChance chance = kept || chances == null ? ReturnChance.NONE : chances.of(call, owned);
      if (kept || chance == ReturnChance.RETURNING) {
        count -= call.left;
        incomplete = true;
        // Nothing comes after the last verdict, so it waits to see how that work ends.
        awaitsWork |= last;
      } else {
        due.add(call);
        busy |= chance == ReturnChance.BUSY;
      }
      open |=
          !kept
              && (!owned || (call.thread.isAlive() && !call.thread.equals(Thread.currentThread())));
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
        test.borrowed().stream().filter(TestVerdict::isOut).map(TestRun.Borrowed::call).toList();
    for (List<TestCall> borrows : byName(out, FindingType.PERMIT_LEAK)) {
      judgeOut(FindingType.PERMIT_LEAK, borrows.size(), borrows, false);
    }
  }

  /** Whether a borrowed item is still out. Closing the pool does not count as returning it. */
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

  private void judgeLocks(TestThread testThread) {
    testThread.locksOf(test).stream()
        .collect(
            Collectors.groupingBy(
                one -> List.of(one.sync(), one.call().stats.kind),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .forEach(this::judgeLock);
  }

  /** Judges one thread's acquires of one lock. A thread that awaits a condition holds nothing. */
  private void judgeLock(List<TestThread.LockEntry> entries) {
    TestThread.LockEntry first = entries.get(0);
    Thread thread = first.call().thread;
    Kind kind = first.call().stats.kind;
    // The JDK forgets the read holds of a thread that has ended.
    int held =
        kind == Kind.READ_LOCK && !thread.isAlive()
            ? SyncInternals.holdCount(first.sync(), kind)
            : SyncInternals.holdCount(first.sync(), kind, thread);
    List<TestCall> taken =
        chargeable(
            entries.stream().map(TestThread.LockEntry::call).toList(), FindingType.LOCK_LEAK);
    int missing = Math.min(taken.size(), held - first.before());
    if (missing > 0) {
      judgeOut(FindingType.LOCK_LEAK, missing, taken, true);
    }
  }
}
