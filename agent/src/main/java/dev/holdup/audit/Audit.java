package dev.holdup.audit;

import dev.holdup.analysis.cycles.Cycle;
import dev.holdup.analysis.cycles.LockOrders;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Health;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.events.Events;
import dev.holdup.record.pools.Limits;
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

/** Begins tests and ends them, and tells each of the deadlocks that its threads are in. */
public final class Audit {
  private static final long FIRST_PAUSE = Clock.MILLIS;
  private static final long LONGEST_PAUSE = 50 * Clock.MILLIS;

  /** The watchdog has to see a cycle twice, 100 ms apart, and may first have to find its owners. */
  private static final int LOOKS_FOR_A_DEADLOCK = 8;

  private final ThreadTable threads;
  private final Places places;
  private final Limits limits;
  private final Adapters adapters;
  private final Runnable inspection;
  private final Supplier<ReturnFinder> finders;
  private final TestLinks links;
  private final TestRecorder books;

  /**
   * Starts to keep books.
   *
   * @param inspection has the watchdog look at everything now
   * @param finders gives a fresh one for each verdict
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
    books = new TestRecorder(links, health);
    limits.semaphores.forEach(books::open);
    events.auditWith(books);
  }

  /** The current thread begins a test. It ends it by asking the result for the test's failures. */
  public Supplier<List<AssertionError>> begin(TestRules terms) {
    TestRun test = new TestRun(terms);
    links.begin(test);
    return () -> end(test);
  }

  private List<AssertionError> end(TestRun test) {
    test.end();
    long ended = System.nanoTime();
    TestVerdict verdict = null;
    boolean postponed = false;
    try {
      verdict = settled(test, ended, ended);
      List<AssertionError> failures = failures(test, verdict);
      postponed = failures.isEmpty() && verdict.isIncomplete();
      if (postponed) {
        test.postpone(verdict.awaited()).forEach(balance -> balance.tally.close(balance, 0));
        test.terms.postponed().accept(allEnded -> lastVerdict(test, ended, allEnded));
      }
      return failures;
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
      // What its threads hold is no fault of its own.
      return List.of(deadlock);
    }
    return Stream.concat(
            verdict.failures().stream(),
            LockOrders.among(places, test.nestings()).stream()
                .filter(cycle -> counts(cycle, test))
                .map(Failures::of))
        .toList();
  }

  private List<AssertionError> lastVerdict(TestRun test, long ended, long allEnded) {
    TestVerdict verdict = null;
    try {
      verdict = settled(test, ended, allEnded);
      return verdict.failures();
    } finally {
      close(test, verdict);
    }
  }

  private static void close(TestRun test, @Nullable TestVerdict verdict) {
    for (Balance balance : test.close()) {
      balance.tally.close(balance, verdict == null ? 0 : verdict.leaked(balance));
    }
  }

  /**
   * Waits only for as long as something is out, or one of the test's threads may be stuck.
   *
   * @param ended when the test ended
   * @param start when the grace began
   */
  private TestVerdict settled(TestRun test, long ended, long start) {
    ReturnFinder finder = finders.get();
    boolean interrupted = false;
    boolean failedBefore = false;
    int looks = 0;
    for (long pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      long waited = System.nanoTime() - start;
      boolean late = waited >= test.terms.grace().toNanos();
      List<TestThread> strands = links.strands();
      ReturnChances prospects =
          late
              ? new ReturnChances(
                  TestWork.unfinished(test, links, limits.executors, adapters), finder)
              : null;
      TestVerdict verdict = new TestVerdict(test, strands, adapters, prospects);
      // A thread may give something back and leave its call between the count and the look at its
      // stack. The next count then shows it.
      boolean failed = late && !verdict.failures().isEmpty();
      boolean sure = !failed || failedBefore;
      failedBefore = failed;
      boolean stuck =
          looks < LOOKS_FOR_A_DEADLOCK
              && strands.stream().anyMatch(strand -> mayBeStuck(strand.get(), test));
      if (test.deadlock != null || (!stuck && sure && waited >= verdict.patience(start - ended))) {
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
        return verdict;
      }
      interrupted |= Thread.interrupted();
      LockSupport.parkNanos(pause);
      if (stuck && pause == LONGEST_PAUSE) {
        looks++;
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

  private static boolean counts(Cycle cycle, TestRun test) {
    return cycle.steps().stream()
        .map(Cycle.Step::stats)
        .noneMatch(stats -> stats != null && TestVerdict.isExcused(test, cycle.type(), stats));
  }

  /** The watchdog's turn, with the deadlocks that it has found. */
  public void review(List<Cycle> deadlocks) {
    deadlocks.forEach(this::tell);
    links.review();
    books.review();
  }

  private void tell(Cycle deadlock) {
    Map<TestRun, List<Thread>> byTest = new HashMap<>();
    for (Thread thread : deadlock.threads()) {
      TestLink link = links.given(thread);
      if (link != null && !CallOwnership.isFixtures(link.origin())) {
        byTest.computeIfAbsent(link.test(), any -> new ArrayList<>()).add(thread);
      }
    }
    byTest.forEach(
        (test, threads) -> {
          if (test.deadlock == null && counts(deadlock, test)) {
            AssertionError failure = Failures.of(deadlock);
            test.deadlock = failure;
            test.terms.deadlocked().accept(failure, threads);
          }
        });
  }
}
