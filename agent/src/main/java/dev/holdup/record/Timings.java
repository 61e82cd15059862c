package dev.holdup.record;

import dev.holdup.clock.Clock;
import dev.holdup.clock.RateLimit;
import dev.holdup.clock.Sampler;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Outcome;
import dev.holdup.model.TraceContext;
import dev.holdup.permits.HoldListener;
import dev.holdup.permits.PermitHold;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.state.BlockingHold;
import dev.holdup.state.Hold;
import dev.holdup.state.ThreadState;
import dev.holdup.state.Wait;
import dev.holdup.stats.Blame;
import dev.holdup.stats.Durations;
import dev.holdup.stats.LockStats;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns finished waits and holds, of any kind of lock, into histograms, blame and spans.
 *
 * <p>A hold that the coarse clock shows to be long counts once, sampled or not. Any other counts
 * only if it was sampled, and then with its weight, so nothing counts twice.
 */
public final class Timings implements HoldListener {
  /**
   * The most that one sample adds to a sum: a stray preemption must not count thousands of times.
   */
  private static final long MOST_FROM_A_SAMPLE = 100 * Clock.MILLIS;

  /** The shortest monitor entry that is a wait. */
  static final long SHORTEST_WAIT = 50_000;

  private final Recording recording;
  private final Clock clock;
  private final RateLimit waitersStacks = new RateLimit(25, 1000);
  private final RateLimit allSpans = new RateLimit(100, 500);

  Timings(Recording recording) {
    this.recording = recording;
    this.clock = recording.clock;
  }

  /** Begins to time a sample. The clock is read last, so that the work here is not in it. */
  void open(Hold hold, @Nullable CallStack stack) {
    if (hold.weight > 1) {
      recording.events.stir();
    }
    hold.stack(stack);
    hold.trace(recording.spans ? recording.trace(hold.thread) : null);
    hold.resume(clock.now());
  }

  /** Records a loan or a stamp that any thread ends now, and lets go of its stack's classes. */
  void closeLoan(@Nullable Hold loan, Sampler sampler, long now) {
    if (loan != null) {
      closeHold(loan, sampler, now);
      loan.end();
      loan.stack(null);
    }
  }

  /** Records a hold that ends now. */
  void closeHold(Hold hold, Sampler sampler, long now) {
    long nanos = close(hold, 1, now);
    if (hold.weight > 0) {
      sampler.timed(nanos, hold.weight);
    }
    if (nanos >= recording.slowNanos) {
      boolean own = hold.thread.refersTo(Thread.currentThread());
      TraceContext trace =
          hold.trace() == null && own ? recording.trace(hold.thread) : hold.trace();
      slowHold(hold, trace, nanos, now);
    }
  }

  @Override
  public void ended(PermitHold hold, long calls, long time) {
    long nanos = close(hold, calls, time);
    if (hold.weight > 0) {
      hold.stats.sampler.timed(hold.share(nanos), hold.weight);
    }
    if (nanos >= recording.slowNanos) {
      slowHold(hold, hold.trace(), nanos, time);
    }
  }

  /** Returns the hold's length, or zero if that is not known. */
  private long close(Hold hold, long calls, long now) {
    long nanos = hold.length(clock, now);
    if (clock.atLeast(hold.stamp, now) >= Clock.LONG) {
      hold.stats.holds.add(nanos, calls);
    } else if (hold.weight > 0) {
      long own = hold instanceof PermitHold permits ? permits.share(nanos) : nanos;
      long weight = Math.max(1, Math.min(hold.weight, MOST_FROM_A_SAMPLE / (own + 1)));
      hold.stats.holds.add(nanos, weight * calls);
    } else {
      return 0;
    }
    return nanos;
  }

  private void slowHold(Hold hold, @Nullable TraceContext trace, long nanos, long now) {
    BlockingHold blocking = hold.blocking();
    Object lock = hold.lock();
    // A monitor's waiters are seen by the watchdog alone.
    if (blocking == null
        && lock != null
        && hold.stats.kind != Kind.MONITOR
        && recording.demand.since(hold.sinceAtMost(), lock)) {
      Call acquire = new Call(hold.thread.name(), hold.place, hold.stack(), trace);
      blocking = new BlockingHold(hold.since(), acquire);
    }
    boolean own = hold.thread.refersTo(Thread.currentThread());
    long start = Math.max(now - nanos, hold.since());
    slowHold(own ? hold.thread : null, hold.stats, blocking, trace, start, nanos, now);
  }

  /** Records a long hold of the current thread's, of which only a token in a local knew. */
  void closeUnrecorded(
      ThreadState thread,
      Object lock,
      LockStats stats,
      long stamp,
      long now,
      @Nullable BlockingHold blocking) {
    int identity = System.identityHashCode(lock);
    long nanos = thread.recentWaits().held(lock, clock.began(stamp, now), now);
    if (nanos < Clock.LONG) {
      return;
    }
    long already =
        stats.kind == Kind.MONITOR ? thread.recentWaits().record(identity, stamp, nanos) : 0;
    if (already > 0) {
      stats.holds.extend(nanos - already);
      return;
    }
    stats.holds.add(nanos, 1);
    if (nanos >= recording.slowNanos) {
      slowHold(thread, stats, blocking, recording.trace(thread), now - nanos, nanos, now);
    }
  }

  /** The holder is given if it is the current thread. */
  private void slowHold(
      @Nullable ThreadState holder,
      LockStats stats,
      @Nullable BlockingHold blocking,
      @Nullable TraceContext trace,
      long start,
      long nanos,
      long now) {
    stats.markNotable();
    exemplify(stats.holds, nanos, now, trace);
    if (blocking == null) {
      return;
    }
    blocking.end(now, trace);
    if (!admitsSpan(stats.holdSpans, trace, now)) {
      return;
    }
    Call acquire = blocking.acquire;
    CallStack stack = acquire.stack();
    if (holder != null) {
      if (stack == null || blocking.holding() == null) {
        CallStack here = CallStack.toKeep(stats);
        stack = stack == null ? here : stack;
        blocking.holding(blocking.holding() == null ? here : blocking.holding());
      }
      holder.blocking(blocking);
    }
    Call call = new Call(acquire.thread(), acquire.place(), stack, trace);
    recording.events.add(
        new Event.SlowHold(stats, start, now, Math.max(1, blocking.waiters()), call));
  }

  /**
   * The current thread is about to park behind a pool or a wrapper, where only a stack shows its
   * line. Taking its own costs it microseconds, and on Java 17 spares the JVM a pause.
   */
  void queueing(Wait wait) {
    Place place = wait.place();
    if ((place == null || place.wrapper) && waitersStacks.take(wait.since)) {
      wait.stack(CallStack.toKeep(wait.stats()));
    }
  }

  /** Records a named wait of the current thread whose length is known. */
  void waited(ThreadState thread, Wait wait, long start, long now, Outcome outcome) {
    waited(thread, wait, null, start, now, outcome);
  }

  /** The same for a wait that any thread may end, if the call that began it is given. */
  void waited(
      ThreadState thread, Wait wait, @Nullable Call began, long start, long now, Outcome outcome) {
    LockStats stats = Objects.requireNonNull(wait.stats());
    long nanos = now - start;
    stats.waits.add(nanos, 1);
    long unseen = Math.max(0, wait.since - start);
    blame(wait, stats, Math.min(nanos, wait.takeUnblamed(now) + unseen));
    recording.samples.ended(
        wait, stats, began, Math.min(nanos, wait.takeUnprofiled(now) + unseen), now);
    if (nanos < recording.slowNanos && outcome != Outcome.TIMEOUT) {
      return;
    }
    TraceContext trace = began != null ? began.trace() : recording.trace(thread);
    exemplify(stats.waits, nanos, now, trace);
    if (admitsSpan(stats.waitSpans, trace, now)) {
      Call call =
          began != null
              ? began
              : new Call(thread.name(), wait.place(), CallStack.toKeep(stats), trace);
      recording.events.add(
          new Event.SlowWait(stats, start, now, outcome, call, behind(wait, start)));
    }
  }

  /**
   * Records a wait that was only seen because a tick fell into it, this long before its end. A wait
   * shorter than the period is seen with a chance in proportion to its length, so each one that is
   * seen stands for one period of waiting.
   */
  void glimpsed(ThreadState thread, Wait wait, long atLeast, long period, long now) {
    LockStats stats = Objects.requireNonNull(wait.stats());
    if (atLeast >= period) {
      waited(thread, wait, now - atLeast - period / 2, now, Outcome.ACQUIRED);
    } else if (atLeast >= SHORTEST_WAIT) {
      long weight = Math.max(1, Math.round(period / (2.0 * atLeast)));
      stats.waits.add(period / weight, weight);
      blame(wait, stats, period);
      recording.samples.ended(wait, stats, null, period, now);
    }
  }

  /** Records a wait that the watchdog saw end, or named afterwards. */
  public void observed(Event.SlowWait wait) {
    LockStats stats = wait.stats();
    long nanos = wait.end() - wait.start();
    TraceContext trace = wait.call().trace();
    stats.waits.add(nanos, 1);
    exemplify(stats.waits, nanos, wait.end(), trace);
    if (nanos >= recording.slowNanos && admitsSpan(stats.waitSpans, trace, wait.end())) {
      recording.events.add(wait);
    }
  }

  /** A wait too short for the watchdog to have seen is charged to whoever held as it began. */
  private void blame(Wait wait, LockStats stats, long nanos) {
    Blame.Share[] shares = wait.shares();
    String first = wait.firstFunction();
    if (shares != null) {
      stats.blame.charge(shares, nanos);
    } else if (first != null) {
      stats.blame.charge(first, (double) nanos);
    } else if (stats.hasHolds()) {
      stats.blame.charge(stats.likelyHolder(), (double) nanos);
    }
  }

  private static @Nullable BlockingHold behind(Wait wait, long start) {
    ThreadState holder = wait.firstHolder();
    if (wait.behind() != null || holder == null) {
      return wait.behind();
    }
    BlockingHold last = holder.blocking();
    if (last != null && last.spanned(start)) {
      return last;
    }
    Hold hold = wait.firstHold();
    return new BlockingHold(
        start, hold == null ? new Call(holder.name(), null, null, null) : hold.acquire());
  }

  private void exemplify(Durations durations, long nanos, long now, @Nullable TraceContext trace) {
    if (trace != null && trace.sampled()) {
      durations.exemplify(nanos, clock.epochNanos(now), trace);
    }
  }

  private boolean admitsSpan(RateLimit perLock, @Nullable TraceContext parent, long now) {
    if (!recording.spans || (parent != null && !parent.sampled())) {
      return false;
    }
    if (perLock.take(now) && allSpans.take(now)) {
      return true;
    }
    recording.health.add(Health.Count.SPANS_DROPPED_RATE, 1);
    return false;
  }
}
