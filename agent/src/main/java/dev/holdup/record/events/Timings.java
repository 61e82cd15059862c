package dev.holdup.record.events;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.clock.Sampler;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.TraceContext;
import dev.holdup.base.model.TraceSource;
import dev.holdup.record.permits.HoldListener;
import dev.holdup.record.permits.PermitHold;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.Blame;
import dev.holdup.state.stats.Durations;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.BlockingHold;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import java.time.Duration;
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
  public static final long SHORTEST_WAIT = 50_000;

  public final Demand demand = new Demand();
  public final WaitSamples samples;
  public final long slowNanos;

  /** Whether slow waits and holds become spans. */
  public final boolean spans;

  private final Clock clock;
  private final Events events;
  private final Health health;
  private final TraceSource traces;
  private final RateLimit waitersStacks = Rate.STACKS_OF_WAITERS.limit();
  private final RateLimit allSpans = Rate.SPANS.limit();

  public Timings(
      Clock clock, Events events, Health health, TraceSource traces, Duration slow, boolean spans) {
    this.clock = clock;
    this.events = events;
    this.health = health;
    this.traces = traces;
    this.spans = spans;
    slowNanos = slow.toNanos();
    samples = new WaitSamples(events);
  }

  /** The application's current span. Reading it runs the application's code, which may lock. */
  public @Nullable TraceContext trace(ThreadState thread) {
    thread.inAgent(true);
    try {
      return traces.current();
    } finally {
      thread.inAgent(false);
    }
  }

  /** The same, for a span of the agent's or the root of a stall. */
  public @Nullable TraceContext traceForSpan(ThreadState thread) {
    return trace(thread);
  }

  /** Begins to time a sample. The clock is read last, so that the work here is not in it. */
  public void open(Hold hold, @Nullable CallStack stack) {
    if (hold.weight > 1) {
      events.stir();
    }
    hold.stack(stack);
    // A library's own locks are too many to pay for a trace id that only a stall would show.
    boolean wanted = spans || hold.stats.isApplications() || hold.stats.kind.hasPermits();
    hold.trace(wanted ? trace(hold.thread) : null);
    hold.resume(clock.now());
  }

  /** Records a loan or a stamp that any thread ends now, and lets go of its stack's classes. */
  public void closeLoan(@Nullable Hold loan, Sampler sampler, long now) {
    if (loan != null) {
      closeHold(loan, sampler, now);
      loan.end();
      loan.stack(null);
    }
  }

  /** Records a hold that ends now. */
  public void closeHold(Hold hold, Sampler sampler, long now) {
    long nanos = close(hold, 1, now);
    if (hold.weight > 0) {
      sampler.timed(nanos, hold.weight);
    }
    if (nanos >= slowNanos) {
      boolean own = hold.thread.refersTo(Thread.currentThread());
      TraceContext trace = hold.trace() == null && own ? trace(hold.thread) : hold.trace();
      slowHold(hold, trace, nanos, now);
    }
  }

  @Override
  public void ended(PermitHold hold, long calls, long time) {
    long nanos = close(hold, calls, time);
    if (hold.weight > 0) {
      hold.stats.sampler.timed(hold.share(nanos), hold.weight);
    }
    if (nanos >= slowNanos) {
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
        && demand.since(hold.sinceAtMost(), lock)) {
      Call acquire = new Call(hold.thread.name(), hold.place, hold.stack(), trace);
      blocking = new BlockingHold(hold.since(), acquire);
    }
    boolean own = hold.thread.refersTo(Thread.currentThread());
    long start = Math.max(now - nanos, hold.since());
    slowHold(own ? hold.thread : null, hold.stats, blocking, trace, start, nanos, now);
  }

  /** Records a long hold of the current thread's, of which only a token in a local knew. */
  public void closeUnrecorded(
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
    if (nanos >= slowNanos) {
      slowHold(thread, stats, blocking, trace(thread), now - nanos, nanos, now);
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
    events.add(new Event.SlowHold(stats, start, now, Math.max(1, blocking.waiters()), call));
  }

  /**
   * The current thread is about to park behind a pool or a wrapper, where only a stack shows its
   * line. Taking its own costs it microseconds, and on Java 17 spares the JVM a pause.
   */
  public void queueing(Wait wait) {
    Place place = wait.place();
    if ((place == null || place.wrapper) && waitersStacks.take(wait.since)) {
      wait.stack(CallStack.toKeep(wait.stats()));
    }
  }

  /** Records a named wait of the current thread whose length is known. */
  public void waited(ThreadState thread, Wait wait, long start, long now, Outcome outcome) {
    waited(thread, wait, null, start, now, outcome);
  }

  /** The same for a wait that any thread may end, if the call that began it is given. */
  public void waited(
      ThreadState thread, Wait wait, @Nullable Call began, long start, long now, Outcome outcome) {
    LockStats stats = Objects.requireNonNull(wait.stats());
    long nanos = now - start;
    stats.waits.add(nanos, 1);
    long unseen = Math.max(0, wait.since - start);
    blame(wait, stats, Math.min(nanos, wait.takeUnblamed(now) + unseen));
    samples.ended(wait, stats, began, Math.min(nanos, wait.takeUnprofiled(now) + unseen), now);
    if (nanos < slowNanos && outcome != Outcome.TIMEOUT) {
      return;
    }
    TraceContext trace = began != null ? began.trace() : trace(thread);
    exemplify(stats.waits, nanos, now, trace);
    if (admitsSpan(stats.waitSpans, trace, now)) {
      Call call =
          began != null
              ? began
              : new Call(thread.name(), wait.place(), CallStack.toKeep(stats), trace);
      events.add(new Event.SlowWait(stats, start, now, outcome, call, behind(wait, start)));
    }
  }

  /**
   * Records a wait that was only seen because a tick fell into it, this long before its end. A wait
   * shorter than the period is seen with a chance in proportion to its length, so each one that is
   * seen stands for one period of waiting.
   */
  public void glimpsed(ThreadState thread, Wait wait, long atLeast, long period, long now) {
    LockStats stats = Objects.requireNonNull(wait.stats());
    if (atLeast >= period) {
      waited(thread, wait, now - atLeast - period / 2, now, Outcome.ACQUIRED);
    } else if (atLeast >= SHORTEST_WAIT) {
      long weight = Math.max(1, Math.round(period / (2.0 * atLeast)));
      stats.waits.add(period / weight, weight);
      blame(wait, stats, period);
      samples.ended(wait, stats, null, period, now);
    }
  }

  /** Records a wait that the watchdog saw end, or named afterwards. */
  public void observed(Event.SlowWait wait) {
    LockStats stats = wait.stats();
    long nanos = wait.end() - wait.start();
    TraceContext trace = wait.call().trace();
    stats.waits.add(nanos, 1);
    exemplify(stats.waits, nanos, wait.end(), trace);
    if (nanos >= slowNanos && admitsSpan(stats.waitSpans, trace, wait.end())) {
      events.add(wait);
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
    if (!spans || (parent != null && !parent.sampled())) {
      return false;
    }
    if (perLock.take(now) && allSpans.take(now)) {
      return true;
    }
    health.add(Health.Count.SPANS_DROPPED_RATE, 1);
    return false;
  }
}
