package dev.holdup.watch;

import dev.holdup.clock.Clock;
import dev.holdup.config.LockOptions;
import dev.holdup.log.Log;
import dev.holdup.model.Health;
import dev.holdup.model.Snapshot;
import dev.holdup.observe.ThreadPoll;
import dev.holdup.record.Recording;
import dev.holdup.thread.AgentThreads;
import java.util.concurrent.locks.LockSupport;

/**
 * The agent's two threads. The clock ticks and polls thread states, and does nothing that could
 * make a tick late. The watchdog takes stacks and judges. Each paces itself by what its work costs,
 * so that more threads or locks mean rarer rounds and not more CPU.
 */
final class Watchdog {
  private static final long CONTENDED_TICK = 5 * Clock.MILLIS;
  private static final long BUSY_TICK = 10 * Clock.MILLIS;
  private static final long REVIEW = 200 * Clock.MILLIS;
  private static final long INSPECTION = Clock.SECONDS;

  private static final int EVENTS_PILING_UP = 1024;

  /** Work of this length earns a rest this many times as long. */
  private static final int REST = 50;

  private final Recording recording;
  private final Rounds rounds;
  private final Log log;
  private final long inspectionPeriod;
  private final Thread clock = AgentThreads.create("clock", this::keepTime);
  private final Thread watchdog = AgentThreads.create("watchdog", this::keepWatch);
  private final Publication publication = new Publication();
  private volatile boolean stopped;
  private volatile boolean due;
  private volatile long nextGlance;
  private volatile boolean complained;

  Watchdog(Recording recording, Rounds rounds, Log log) {
    this.recording = recording;
    this.rounds = rounds;
    this.log = log;
    long leak = recording.tuning.leak().toNanos();
    for (LockOptions lock : recording.tuning.locks().values()) {
      leak = lock.leak() == null ? leak : Math.min(leak, lock.leak().toNanos());
    }
    inspectionPeriod = Math.max(50 * Clock.MILLIS, Math.min(INSPECTION, leak / 8));
  }

  void start() {
    clock.start();
    watchdog.start();
  }

  Snapshot snapshot() {
    return publication.fresh(watchdog);
  }

  private void keepTime() {
    ThreadPoll poll = new ThreadPoll(recording, rounds.naming);
    long nextPoll = 0;
    long cost = 0;
    while (!stopped) {
      long period = Clock.LONGEST;
      try {
        recording.clock.advance();
        long now = recording.clock.now();
        if (now >= nextPoll) {
          boolean waiting = poll.run(now, Math.max(Clock.LONGEST, cost * REST));
          // Follows a falling cost at once and a rising one slowly: this thread is often preempted.
          cost = Math.min(recording.clock.now() - now, cost + cost / 2 + 10_000);
          nextPoll = now + cost * REST / 2;
          if (waiting && now >= nextGlance) {
            due = true;
            LockSupport.unpark(watchdog);
          }
        }
        if (recording.events.size() > EVENTS_PILING_UP) {
          LockSupport.unpark(watchdog);
        }
        if (now - poll.lastNewlyBlocked() < Clock.SECONDS / 10) {
          period = CONTENDED_TICK;
        } else if (now - poll.lastYoungWait() < Clock.SECONDS / 2) {
          period = BUSY_TICK;
        }
      } catch (Throwable e) {
        failed(e);
      }
      rest(period);
    }
  }

  private void keepWatch() {
    long nextReview = 0;
    long nextInspection = recording.clock.now() + inspectionPeriod;
    long earliestInspection = 0;
    while (!stopped) {
      long now = recording.clock.now();
      try {
        if (now >= nextReview) {
          nextReview = now + INSPECTION;
          nextReview =
              now + (rounds.review() ? REVIEW : Math.min(INSPECTION / 2, 2 * inspectionPeriod));
        }
        long ticket = publication.wanted();
        boolean asked = ticket != 0 || recording.events.size() > EVENTS_PILING_UP;
        if (now >= nextInspection || (asked && now >= earliestInspection)) {
          nextInspection = now + inspectionPeriod;
          earliestInspection = nextInspection;
          due = false;
          inspect(ticket);
          long cost = recording.clock.now() - now;
          earliestInspection = now + Math.min(cost * 4, cost + INSPECTION / 2);
          long period = rounds.isUnsure() ? REVIEW : inspectionPeriod;
          nextInspection =
              now + Math.max(period, Math.min(cost * REST, 2 * inspectionPeriod + cost * 4));
        } else if (due) {
          due = false;
          rounds.glance();
          long cost = recording.clock.now() - now;
          nextGlance = now + Math.min(cost * REST, 2 * Clock.LONGEST + cost * 2);
        }
      } catch (Throwable e) {
        failed(e);
      }
      long next = publication.wanted() != 0 ? earliestInspection : nextInspection;
      rest(Math.min(nextReview, next) - recording.clock.now());
    }
  }

  private void inspect(long ticket) {
    if (ticket == 0) {
      rounds.inspect();
      return;
    }
    Snapshot snapshot = null;
    try {
      snapshot = rounds.snapshot();
    } finally {
      publication.publish(ticket, snapshot);
    }
  }

  /** An application that interrupts every thread must not make these spin. */
  private static void rest(long nanos) {
    if (!Thread.interrupted()) {
      LockSupport.parkNanos(nanos);
    }
  }

  private void failed(Throwable cause) {
    recording.health.add(Health.Count.ERRORS_WATCHDOG, 1);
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
    for (Thread thread : new Thread[] {clock, watchdog}) {
      LockSupport.unpark(thread);
      try {
        thread.join(2000);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
