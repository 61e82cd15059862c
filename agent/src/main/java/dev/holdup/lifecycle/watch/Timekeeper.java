package dev.holdup.lifecycle.watch;

import dev.holdup.base.clock.Clock;
import dev.holdup.record.events.Events;
import dev.holdup.scan.locks.ThreadPoll;
import dev.holdup.scan.loops.LoopPoll;
import java.util.concurrent.locks.LockSupport;

/** The work of the clock's thread: it moves the coarse clock, and polls as often as is worth it. */
final class Timekeeper {
  private static final long CONTENDED_TICK = 5 * Clock.MILLIS;
  private static final long BUSY_TICK = 10 * Clock.MILLIS;

  /** No rarer, since only a poll can see a wait of 50 ms for one of the JDK's own monitors. */
  private static final long TICK_AT_REST = 45 * Clock.MILLIS;

  private final Clock clock;
  private final Events events;
  private final Schedule schedule;
  private final ThreadPoll poll;
  private final LoopPoll loops;
  private final Thread watchdog;
  private long nextPoll;
  private long gap = Clock.LONGEST;
  private long cost;
  private volatile int threads;
  private volatile boolean due;

  Timekeeper(
      Clock clock,
      Events events,
      Schedule schedule,
      ThreadPoll poll,
      LoopPoll loops,
      Thread watchdog) {
    this.clock = clock;
    this.events = events;
    this.schedule = schedule;
    this.poll = poll;
    this.loops = loops;
    this.watchdog = watchdog;
  }

  /** How many threads the last poll looked at. */
  int threads() {
    return threads;
  }

  /** Whether a poll has found a wait that is due for a look, since {@link #looked}. */
  boolean isLookDue() {
    return due;
  }

  void looked() {
    due = false;
  }

  /** Returns the time until the next one. */
  long tick() {
    clock.advance();
    long now = clock.now();
    if (events.takeStirred()) {
      schedule.stir(now);
    }
    if (loops.run(now) || events.arePilingUp()) {
      LockSupport.unpark(watchdog);
    }
    if (schedule.isAtRest(now) && poll.isNeedless(now)) {
      return TICK_AT_REST;
    }
    if (now >= nextPoll) {
      poll(now);
    }
    return Math.min(usualTick(now), nextPoll - now);
  }

  private void poll(long now) {
    boolean waiting = poll.run(now, Math.max(Clock.LONGEST, gap), now >= schedule.nextGlance());
    // Follows a falling cost at once and a rising one slowly: this thread is often preempted.
    cost = Math.min(clock.now() - now, cost + cost / 2 + 10_000);
    if (waiting || poll.threads() != threads) {
      schedule.stir(now);
    }
    threads = poll.threads();
    gap = Schedule.pollGap(wantedGap(now), cost, poll.threads());
    nextPoll = now + gap;
    if (waiting) {
      due = true;
      LockSupport.unpark(watchdog);
    }
  }

  /** Short waits are coming and going, and only frequent polls see their holders. */
  private long wantedGap(long now) {
    if (poll.wantsAQuickPoll()) {
      return CONTENDED_TICK;
    }
    return now - poll.lastYoungWait() < Clock.SECONDS / 2 ? BUSY_TICK : usualTick(now);
  }

  /** At rest no lock is hot, so no hold is timed by the coarse clock. */
  private long usualTick(long now) {
    return schedule.isAtRest(now) ? TICK_AT_REST : Clock.LONGEST;
  }
}
