package dev.holdup.lifecycle.watch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.Snapshot;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.scan.jvm.JvmMonitors;
import dev.holdup.scan.jvm.UnknownJava;
import dev.holdup.scan.locks.ThreadPoll;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's two threads. The clock ticks and polls thread states, and does nothing that could
 * make a tick late. The watchdog takes stacks and judges. Each paces itself by what its work costs,
 * so that more threads or locks mean rarer rounds and not more CPU.
 */
final class Watchdog {
  private static final long REVIEW_WHEN_HOT = 200 * Clock.MILLIS;
  private static final long REVIEW = 500 * Clock.MILLIS;
  private static final long REVIEW_AT_REST = 2 * Clock.SECONDS;

  private static final long BETWEEN_COMPLAINTS = 2 * Clock.SECONDS;

  /** A snapshot that is not due within this time is not waited for. */
  private static final long WORTH_WAITING = 1500 * Clock.MILLIS;

  // A declared pool's class has `leak` to be loaded, within these bounds.
  private static final long LEAST_TO_TURN_UP = 5 * Clock.SECONDS;
  private static final long MOST_TO_TURN_UP = 60 * Clock.SECONDS;

  private final Wiring parts;

  private final LoadedClasses classes;
  private final Listener listener;
  private final Log log;

  private final Schedule schedule;
  private final Timekeeper timekeeper;
  private final FullStores fullStores;
  private final Thread clock = AgentThreads.create("clock", this::keepTime);
  private final Thread watchdog = AgentThreads.create("watchdog", this::keepWatch);
  private final Publication publication = new Publication();

  @GuardedBy("this")
  private @Nullable Rounds rounds;

  private volatile boolean stopped;
  private volatile boolean complained;

  Watchdog(Wiring parts, LoadedClasses classes, Listener listener, Log log) {
    this.parts = parts;
    this.classes = classes;
    this.listener = listener;
    this.log = log;
    long leak = parts.stats.tuning.leak().toNanos();
    for (LockOptions lock : parts.stats.tuning.locks().values()) {
      leak = lock.leak() == null ? leak : Math.min(leak, lock.leak().toNanos());
    }
    schedule = new Schedule(leak, parts.clock.now());
    ThreadPoll poll =
        new ThreadPoll(
            parts.threads,
            parts.limits,
            parts.waitNames,
            parts.shortWaits,
            parts.stats.tuning.kinds().contains(Kind.MONITOR),
            parts.clock.now());
    timekeeper = new Timekeeper(parts.clock, parts.events, schedule, poll, parts.loops, watchdog);
    fullStores = new FullStores(parts.health, log);
  }

  void start() {
    clock.start();
    watchdog.start();
  }

  /** Made on first use, which after a start-up is on the watchdog's thread and beside main. */
  synchronized Rounds rounds() {
    if (rounds == null) {
      rounds = new Rounds(parts, classes, listener);
      JvmMonitors.prepare();
      UnknownJava.gaps().ifPresent(log::line);
    }
    return rounds;
  }

  synchronized Optional<Rounds> roundsIfAny() {
    return Optional.ofNullable(rounds);
  }

  Snapshot snapshot() {
    return publication.fresh(watchdog, false);
  }

  Snapshot recentSnapshot() {
    Snapshot last = publication.latest();
    return last != null && schedule.isLastSnapshotEnough(parts.clock.now()) ? last : snapshot();
  }

  /** Looks at everything now. For a caller that counts on the look, and so cannot be put off. */
  void look() {
    publication.fresh(watchdog, true);
  }

  private long earliestSnapshot() {
    return publication.isInsisted() ? 0 : schedule.earliestSnapshot();
  }

  private void keepTime() {
    while (!stopped) {
      long period = Clock.LONGEST;
      try {
        period = timekeeper.tick();
      } catch (Throwable e) {
        failed(e);
      }
      rest(period);
    }
  }

  private void keepWatch() {
    // Unless it is wanted sooner, it loads its classes once the rest of the start is over.
    rest(REVIEW_WHEN_HOT);
    long leak = parts.stats.tuning.leak().toNanos();
    long turnedUp = parts.clock.now() + Math.max(LEAST_TO_TURN_UP, Math.min(leak, MOST_TO_TURN_UP));
    long nextReview = 0;
    long nextComplaints = 0;
    while (!stopped) {
      long now = parts.clock.now();
      try {
        // Before all else, since the block may be brief.
        if (parts.loops.takeDue() && rounds().lookAtLoops()) {
          schedule.stir(now);
        }
        if (now >= nextReview) {
          // Also should the review fail.
          nextReview = now + REVIEW_AT_REST;
          nextReview = now + review(now);
        }
        if (now >= nextComplaints) {
          nextComplaints = now + BETWEEN_COMPLAINTS;
          fullStores.review();
          parts.adapters.logUnwatched(now >= turnedUp, log::line);
        }
        runWhatIsDue(rounds(), now);
      } catch (Throwable e) {
        failed(e);
        // What failed may still be due, and would otherwise be tried again at once.
        rest(Clock.LONGEST);
      }
      long next = Math.min(nextReview, schedule.nextInspection(parts.events.arePilingUp()));
      if (publication.wanted() != 0) {
        next = Math.min(next, earliestSnapshot());
      }
      rest(next - parts.clock.now());
    }
  }

  /** Returns the time until the next one. */
  private long review(long now) {
    boolean hot = rounds().review();
    if (hot || !rounds().wasQuiet()) {
      schedule.stir(now);
    }
    if (hot) {
      return REVIEW_WHEN_HOT;
    }
    return Math.min(schedule.isAtRest(now) ? REVIEW_AT_REST : REVIEW, 2 * schedule.period);
  }

  private void runWhatIsDue(Rounds rounds, long now) {
    long ticket = publication.wanted();
    if (ticket != 0 && now >= earliestSnapshot()) {
      timed(
          () -> publication.answer(ticket, last -> rounds.snapshot()),
          cost -> schedule.tookSnapshot(parts.clock.now(), cost, rounds.isUnsure()));
    } else if (now >= schedule.nextInspection(parts.events.arePilingUp())) {
      timed(
          rounds::inspect, cost -> schedule.inspected(parts.clock.now(), cost, rounds.isUnsure()));
    } else if (timekeeper.isLookDue() && now >= schedule.nextGlance()) {
      timed(
          rounds::glance, cost -> schedule.glanced(parts.clock.now(), cost, timekeeper.threads()));
    }
    if (rounds.isTroubled()) {
      schedule.trouble();
    }
    long waiting = publication.wanted();
    if (waiting != 0 && earliestSnapshot() - parts.clock.now() > WORTH_WAITING) {
      publication.answer(waiting, last -> last == null ? null : rounds.withFindingsNow(last));
    }
  }

  /** By processor time where that is known: on a busy machine a round is mostly kept waiting. */
  private void timed(Runnable round, LongConsumer cost) {
    timekeeper.looked();
    long used = CpuTime.ofCurrentThread();
    long start = parts.clock.now();
    try {
      round.run();
    } finally {
      cost.accept(
          used == CpuTime.UNKNOWN ? parts.clock.now() - start : CpuTime.ofCurrentThread() - used);
    }
  }

  /** An application that interrupts every thread must not make these spin. */
  private static void rest(long nanos) {
    if (!Thread.interrupted()) {
      LockSupport.parkNanos(nanos);
    }
  }

  private void failed(Throwable cause) {
    parts.health.add(Health.Count.ERRORS_WATCHDOG, 1);
    // With no memory left, a message would fail too.
    if (!complained && !(cause instanceof OutOfMemoryError)) {
      complained = true;
      try {
        StackTraceElement[] stack = cause.getStackTrace();
        log.line(
            "the watchdog failed and goes on; holdup_agent_errors_total counts any more: "
                + cause
                + (stack.length > 0 ? " at " + stack[0] : ""));
      } catch (OutOfMemoryError e) {
        complained = false;
      }
    }
  }

  void stop() {
    stopped = true;
    AgentThreads.awaitEnd(clock);
    AgentThreads.awaitEnd(watchdog);
  }
}
