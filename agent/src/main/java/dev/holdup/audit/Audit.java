package dev.holdup.audit;

import dev.holdup.analysis.cycles.Cycle;
import dev.holdup.analysis.cycles.LockOrders;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Health;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.events.Events;
import dev.holdup.record.pools.Limits;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.ReturnFinder;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Begins and ends tests, and tells each test when its threads are deadlocked. */
public final class Audit {
  private static final long FIRST_PAUSE = Clock.MILLIS;
  private static final long LONGEST_PAUSE = 50 * Clock.MILLIS;

  /** The watchdog has to see a cycle twice, 100 ms apart, and may first have to find its owners. */
  private static final int DEADLOCK_CHECKS = 8;

  private final ThreadTable threads;
  private final Places places;
  private final Limits limits;
  private final Adapters adapters;
  private final Runnable inspection;
  private final Supplier<ReturnFinder> finders;
  private final TestLinks links;
  private final TestRecorder recorder;
  private final TestLoops loops;

  /**
   * Starts recording the calls of tests.
   *
   * @param inspection makes the watchdog scan all threads now
   * @param finders gives a new finder for each verdict, since a finder caches class files
   */
  public Audit(
      ThreadTable threads,
      Places places,
      Limits limits,
      Adapters adapters,
      Events events,
      Health health,
      Runnable inspection,
      Supplier<ReturnFinder> finders) {
    this.threads = threads;
    this.places = places;
    this.limits = limits;
    this.adapters = adapters;
    this.inspection = inspection;
    this.finders = finders;
    links = new TestLinks(health);
    recorder = new TestRecorder(links, health);
    loops = new TestLoops(links, places, inspection);
    limits.semaphores.forEach(recorder::open);
    events.auditWith(recorder);
  }

  /**
   * Begins a test on the current thread.
   *
   * @return ends the test and gives its failures; call it on the same thread
   */
  public Supplier<List<AssertionError>> begin(TestRules rules) {
    TestRun test = new TestRun(rules);
    loops.begin(test);
    links.begin(test);
    return () -> end(test);
  }

  private List<AssertionError> end(TestRun test) {
    List<AssertionError> blocked = loops.end(test);
    test.end();
    long ended = System.nanoTime();
    TestVerdict verdict = null;
    boolean postponed = false;
    try {
      verdict = awaitVerdict(test, ended, ended);
      List<AssertionError> failures = failures(test, verdict);
      postponed = failures.isEmpty() && verdict.isIncomplete();
      if (postponed) {
        test.postpone(verdict.awaited())
            .forEach(balance -> balance.limitBalances.close(balance, 0));
        test.rules.postponed().accept(allEnded -> lastVerdict(test, ended, allEnded));
      }
      return Stream.concat(failures.stream(), blocked.stream()).toList();
    } finally {
      if (!postponed) {
        close(test, verdict);
      }
      links.end(test);
    }
  }

  private List<AssertionError> failures(TestRun test, TestVerdict verdict) {
    AssertionError deadlock = test.deadlock;
    if (deadlock != null) {
      // Deadlocked threads cannot release anything, so their holds are not reported as leaks.
      return List.of(deadlock);
    }
    return Stream.concat(
            verdict.failures().stream(),
            LockOrders.among(places, test.nestings()).stream()
                .filter(cycle -> isReportable(cycle, test))
                .map(Failures::of))
        .toList();
  }

  private List<AssertionError> lastVerdict(TestRun test, long ended, long allEnded) {
    TestVerdict verdict = null;
    try {
      verdict = awaitVerdict(test, ended, allEnded);
      return verdict.failures();
    } finally {
      close(test, verdict);
    }
  }

  private static void close(TestRun test, @Nullable TestVerdict verdict) {
    for (Balance balance : test.close()) {
      balance.limitBalances.close(balance, verdict == null ? 0 : verdict.leaked(balance));
    }
  }

  /**
   * Judges the test again and again until the verdict is final. It waits only while something is
   * still held, or one of the test's threads may be deadlocked.
   *
   * @param ended when the test ended
   * @param start when the grace period began
   */
  private TestVerdict awaitVerdict(TestRun test, long ended, long start) {
    ReturnFinder finder = finders.get();
    boolean interrupted = false;
    boolean failedBefore = false;
    int checks = 0;
    for (long pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      long waited = System.nanoTime() - start;
      boolean late = waited >= test.rules.grace().toNanos();
      List<TestThread> testThreads = links.testThreads();
      ReturnChances chances =
          late
              ? new ReturnChances(
                  TestWork.unfinished(test, links, limits.executors, adapters), finder)
              : null;
      TestVerdict verdict = new TestVerdict(test, testThreads, adapters, chances);
      // A thread may release and return between the count and the capture of its stack, so a
      // failure must show twice in a row.
      boolean failed = late && !verdict.failures().isEmpty();
      boolean sure = !failed || failedBefore;
      failedBefore = failed;
      boolean stuck =
          checks < DEADLOCK_CHECKS
              && testThreads.stream().anyMatch(testThread -> mayBeStuck(testThread.get(), test));
      if (test.deadlock != null || (!stuck && sure && waited >= verdict.waitNanos(start - ended))) {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
        return verdict;
      }
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(pause);
      if (stuck && pause == LONGEST_PAUSE) {
        checks++;
        inspection.run();
      }
    }
  }

  private boolean mayBeStuck(@Nullable Thread thread, TestRun test) {
    TestLink link = thread == null ? null : links.given(thread);
    if (thread == null || link == null || !link.test().equals(test)) {
      return false;
    }
    ThreadState state = threads.peek(thread);
    Wait wait = state == null ? null : state.waiting();
    LockStats stats = wait == null || wait.request.timed() ? null : wait.stats();
    return ThreadInternals.state(thread) == Thread.State.BLOCKED
        || (stats != null && stats.hasHolds());
  }

  private static boolean isReportable(Cycle cycle, TestRun test) {
    return cycle.steps().stream()
        .map(Cycle.Step::stats)
        .noneMatch(stats -> stats != null && TestVerdict.isExcused(test, cycle.type(), stats));
  }

  /**
   * Reports deadlocks and blocked event loops to their tests, and drops stale entries. The watchdog
   * calls it.
   */
  public void review(List<Cycle> deadlocks, WaitGraph graph) {
    loops.take(graph);
    deadlocks.forEach(this::notifyTests);
    links.review();
    recorder.review();
  }

  private void notifyTests(Cycle deadlock) {
    Map<TestRun, List<Thread>> byTest = new HashMap<>();
    for (Thread thread : deadlock.threads()) {
      TestLink link = links.given(thread);
      if (link != null && !CallOwnership.isFixtureSetup(link.origin())) {
        byTest.computeIfAbsent(link.test(), any -> new ArrayList<>()).add(thread);
      }
    }
    byTest.forEach(
        (test, threads) -> {
          if (test.deadlock == null && isReportable(deadlock, test)) {
            AssertionError failure = Failures.of(deadlock);
            test.deadlock = failure;
            test.rules.deadlocked().accept(failure, threads);
          }
        });
  }
}
