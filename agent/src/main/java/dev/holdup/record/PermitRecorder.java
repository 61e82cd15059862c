package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.TraceContext;
import dev.holdup.hooks.CallToken;
import dev.holdup.hooks.Hooks;
import dev.holdup.hooks.Slot;
import dev.holdup.hooks.Syncs;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.PermitHold;
import dev.holdup.record.permits.Release;
import dev.holdup.record.permits.RunningCall;
import dev.holdup.record.permits.SemaphoreLimit;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import org.jspecify.annotations.Nullable;

/** Records the calls of semaphores that a thread's {@link Slot} has not dealt with. */
final class PermitRecorder {
  /**
   * A queued attempt.
   *
   * @param shutItself whether its thread waits for the permit that it took itself
   * @param wanted the permits that count as demand
   */
  private record QueuedAcquire(SemaphoreCall call, boolean shutItself, long wanted) {}

  private final ThreadTable threads;
  private final SemaphoreTable semaphores;
  private final SemaphoreCalls calls;
  private final Clock clock;
  private final Timings timings;
  private final Events events;

  PermitRecorder(
      ThreadTable threads,
      SemaphoreTable semaphores,
      SemaphoreCalls calls,
      Clock clock,
      Timings timings,
      Events events) {
    this.threads = threads;
    this.semaphores = semaphores;
    this.calls = calls;
    this.clock = clock;
    this.timings = timings;
    this.events = events;
  }

  private @Nullable SemaphoreCall begin(Object sync, Operation operation, boolean took) {
    ThreadState thread = threads.current();
    return thread == null ? null : calls.begin(thread, sync, operation, took);
  }

  void acquired(Object sync, int permits, int drawn) {
    SemaphoreCall call = begin(sync, Operation.ACQUIRE, true);
    if (call != null) {
      taken(call, sync, permits, drawn);
    } else {
      countWithoutState(sync, Outcome.ACQUIRED);
    }
  }

  private void taken(SemaphoreCall call, Object sync, int permits, int drawn) {
    SemaphoreLimit semaphore = call.semaphore();
    if (semaphore.filler() != null) {
      semaphore.filler(null);
    }
    if (semaphore.isLimit() && calls.resizes(call)) {
      semaphore.resize(-(long) permits);
      return;
    }
    LockStats stats = semaphore.stats();
    if (semaphore.role().isCounted()) {
      stats.acquisitions.increment();
    }
    if (!semaphore.isLimit() || permits == 0) {
      return;
    }
    ThreadState thread = call.thread();
    thread.lastPermitCall().acquired();
    thread.takeQueuedAtAttach(sync);
    int weight = stats.sampler.weigh(drawn);
    CallToken token =
        call.token() == null ? null : RunningCall.takes(thread, call.token(), semaphore);
    Hold.Start start = new Hold.Start(thread, semaphore, stats, call.place(), Hooks.tick, weight);
    PermitHold hold = new PermitHold(start, permits, token);
    if (weight > 0) {
      // A call that ends with its permit still out gives its stack then.
      boolean callersMatter = token == null && semaphore.hasFewHolds();
      timings.open(hold, Place.stack(call.place(), stats, callersMatter));
    } else {
      hold.resume(clock.now());
    }
    if (call.place() != null && !call.place().wrapper) {
      stats.likelyHolder(call.place().site.function());
    }
    semaphore.take(hold);
    Auditor auditor = events.auditor();
    if (auditor != null) {
      auditor.acquired(semaphore, sync, call.place(), token, permits, hold.isJoin());
    }
    arm(call, sync, token != null, hold.since());
    if (weight > 1) {
      // The bookkeeping since it was opened would count as holding, times the sample's weight.
      hold.resume(clock.now());
    }
  }

  void drained(Object sync, int permits) {
    if (permits > 0) {
      acquired(sync, permits, Hooks.UNDRAWN);
    } else {
      // Draining a negative count forgives the debt.
      resized(sync, -(long) permits);
    }
  }

  void resized(Object sync, long by) {
    SemaphoreLimit semaphore = semaphores.find(sync);
    if (semaphore != null && semaphore.isLimit()) {
      semaphore.resize(by);
      begin(sync, Operation.RELEASE, false);
    }
  }

  void releasing(Object sync, int permits) {
    ThreadState thread = threads.current();
    // Read first: the bookkeeping would otherwise count as holding, times the sample's weight.
    long early = thread != null && thread.holds.size() > 0 ? clock.now() : 0;
    SemaphoreCall call =
        thread == null ? null : calls.begin(thread, sync, Operation.RELEASE, false);
    // Past the largest int, the release throws and nothing changes.
    if (call == null
        || permits == 0
        || Syncs.count(sync, Hooks.PERMITS) > Integer.MAX_VALUE - permits) {
      return;
    }
    SemaphoreLimit semaphore = call.semaphore();
    if (SemaphoreCalls.isFilling(semaphore)) {
      semaphore.fill(permits);
    } else if (semaphore.isLimit() && calls.resizes(call)) {
      semaphore.resize(permits);
    } else if (semaphore.isLimit()) {
      release(call, sync, permits, early != 0 ? early : clock.now());
    }
  }

  private void release(SemaphoreCall call, Object sync, int permits, long now) {
    ThreadState thread = call.thread();
    SemaphoreLimit semaphore = call.semaphore();
    boolean own = Release.isAllOwn(thread, call.token(), semaphore, permits);
    Hold newest = thread.holds.find(semaphore, Kind.SEMAPHORE);
    if (own
        && newest != null
        && newest.trace() == null
        && now - newest.since() >= timings.slowNanos) {
      // Under the semaphore's monitor, where the hold ends, the application must not be called.
      newest.trace(timings.trace(thread));
    }
    Call details = null;
    if (!own) {
      events.stir();
      CallStack stack = Place.stack(call.place(), semaphore.stats(), true);
      TraceContext trace = stack == null ? null : timings.traceForSpan(thread);
      details = new Call(thread.name(), call.place(), stack, trace);
    }
    boolean queued = !own && thread.takeQueuedAtAttach(sync);
    long returned =
        semaphore.release(
            new Release(thread, call.token(), call.place(), permits, details, queued, now), sync);
    Auditor auditor = events.auditor();
    CallToken token = call.token();
    if (auditor != null && own && token != null) {
      auditor.releasingOwn(semaphore, token, permits);
    } else if (auditor != null && returned > 0) {
      auditor.releasing(semaphore, call.place(), returned, token != null);
    }
    arm(call, sync, own, now);
  }

  private void arm(SemaphoreCall call, Object sync, boolean own, long now) {
    if (!calls.mayBeResizing(call.semaphore())) {
      call.semaphore().arm(call.thread(), sync, own ? -1 : call.site(), now);
    }
  }

  void kept(CallToken token, boolean thrown) {
    ThreadState thread = threads.current();
    Object sync = token instanceof Slot slot ? slot.sync : null;
    SemaphoreLimit semaphore = sync == null ? null : semaphores.find(sync);
    if (semaphore != null && token instanceof Slot slot) {
      semaphore.spill(slot, clock.now());
    }
    if (thread != null) {
      RunningCall.ends(thread, token, thrown);
    }
  }

  void queueing(Object sync, int permits, boolean timed) {
    SemaphoreCall call = begin(sync, Operation.ACQUIRE, false);
    if (call == null || call.semaphore().role() == Role.IGNORED) {
      return;
    }
    SemaphoreLimit semaphore = call.semaphore();
    Wait wait = new Wait(new Wait.Request(sync, Kind.SEMAPHORE, permits, timed), clock.now());
    if (semaphore.role().isCounted()) {
      PermitHold newest = semaphore.isLimit() ? semaphore.newestHold() : null;
      boolean shutItself = newest != null && semaphore.isShutBy(call.thread());
      long wanted = wanted(call, permits);
      if (wanted > 0) {
        semaphore.demand().queued(call.thread().id(), call.isAgain(), wanted, wait.since);
      }
      wait.name(semaphore.stats(), call.place())
          .attempt(new QueuedAcquire(call, shutItself, wanted));
      wait.firstBehind(newest == null ? null : newest.thread, newest);
      timings.demand.note(semaphore, wait.since);
      if (semaphore.isLimit()) {
        timings.queueing(wait);
      }
    }
    threads.queue(call.thread(), wait);
  }

  private long wanted(SemaphoreCall call, int permits) {
    long wanted = call.semaphore().demandOf(permits);
    return wanted == 0 || calls.resizes(call) ? 0 : wanted;
  }

  private static void countAsRefused(
      SemaphoreCall call, Object sync, long wanted, long asked, long now) {
    if (wanted > 0) {
      call.semaphore().demand().refused(call.thread().id(), call.isAgain(), wanted, asked, now);
      Slot slot = Slot.of(sync);
      if (slot != null) {
        // If it tries again and is served, the recorder must hear that it is no longer refused.
        slot.halvings = 0;
      }
    }
  }

  /** The attempt that queued is over. Its wait is recorded by the caller. */
  void dequeued(Wait wait, Object sync, int permits, Outcome outcome, long now) {
    if (!(wait.attempt() instanceof QueuedAcquire attempt)) {
      return;
    }
    SemaphoreCall call = attempt.call;
    if (attempt.wanted > 0) {
      call.semaphore().demand().dequeued(attempt.wanted);
    }
    if (outcome == Outcome.TIMEOUT) {
      countAsRefused(call, sync, attempt.wanted, wait.since, now);
    }
    if (outcome != Outcome.ACQUIRED) {
      call.thread().lastPermitCall().refused(call.semaphore());
      return;
    }
    if (attempt.shutItself) {
      call.semaphore().becomeSignal(now);
    }
    taken(call, sync, permits, Hooks.UNDRAWN);
  }

  void refused(Object sync, int permits, Outcome outcome) {
    SemaphoreCall call = begin(sync, Operation.ACQUIRE, false);
    if (call == null) {
      countWithoutState(sync, outcome);
    } else if (call.semaphore().role().isCounted()) {
      call.semaphore().stats().failed(outcome);
      long now = clock.now();
      timings.demand.note(call.semaphore(), now);
      if (outcome != Outcome.INTERRUPTED) {
        countAsRefused(call, sync, wanted(call, permits), now, now);
      }
      call.thread().lastPermitCall().refused(call.semaphore());
    }
  }

  /** A thread that there is no room for still counts. */
  void countWithoutState(Object sync, Outcome outcome) {
    boolean stateless = threads.peek(Thread.currentThread()) == null;
    SemaphoreLimit semaphore = stateless ? semaphores.find(sync) : null;
    if (semaphore != null && outcome == Outcome.ACQUIRED) {
      semaphore.stats().acquisitions.increment();
    } else if (semaphore != null) {
      semaphore.stats().failed(outcome);
    }
  }
}
