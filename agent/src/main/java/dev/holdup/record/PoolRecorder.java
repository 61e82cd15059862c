package dev.holdup.record;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Event;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.limit.Retries;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.record.pools.LentItem;
import dev.holdup.record.pools.Origin;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.record.pools.PoolTable;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows each call of a pool to its outcome. {@link Probe.Purpose} describes the hooks. */
final class PoolRecorder {
  private static final long DAY_SECONDS = 86_400;

  private final ThreadTable threads;
  private final Places places;
  private final PoolTable pools;
  private final LoanRecorder loans;
  private final Clock clock;
  private final Timings timings;
  private final Events events;

  PoolRecorder(
      ThreadTable threads,
      Places places,
      PoolTable pools,
      LoanRecorder loans,
      Clock clock,
      Timings timings,
      Events events) {
    this.threads = threads;
    this.places = places;
    this.pools = pools;
    this.loans = loans;
    this.clock = clock;
    this.timings = timings;
    this.events = events;
  }

  void created(PoolAdapter adapter, Probe probe, @Nullable Object self) {
    Object pool = adapter.pool(probe, self);
    if (pool != null) {
      pools.created(adapter, pool);
    }
  }

  /** Meets the pool if need be. Null if it is not watched. */
  private @Nullable PoolLimit watched(
      ThreadState thread, PoolAdapter adapter, Probe probe, @Nullable Object self) {
    Object instance =
        adapter.isDisabled() || !places.areComplete() ? null : adapter.pool(probe, self);
    PoolLimit pool = instance == null ? null : pools.find(adapter, instance);
    if (instance != null && pool == null) {
      thread.inAgent(true);
      try {
        pool = pools.used(adapter, instance);
      } finally {
        thread.inAgent(false);
      }
    }
    return pool == null || pool.stats().options.ignore() ? null : pool;
  }

  /** The pool asks the key for its hash as well. */
  private static int hash(@Nullable Object key) {
    return key == null ? 0 : key.hashCode();
  }

  private BorrowAttempt begin(
      ThreadState thread, PoolLimit pool, @Nullable Object key, boolean timed) {
    BorrowAttempt attempt =
        new BorrowAttempt(pool, Kind.POOL, thread, hash(key), timed, clock.now());
    Hold newest = pool.newest();
    attempt.name(pool.stats(), null).firstBehind(newest == null ? null : newest.thread, newest);
    attempt.enter();
    return attempt;
  }

  private static @Nullable BorrowAttempt current(ThreadState thread, PoolLimit pool) {
    BorrowAttempt attempt = BorrowAttempt.of(thread);
    return attempt != null && attempt.limit == pool && !attempt.isOver() ? attempt : null;
  }

  void queueing(
      PoolAdapter adapter,
      Probe probe,
      @Nullable Object self,
      @Nullable Object key,
      @Nullable Object timeout) {
    boolean none =
        timeout instanceof Long time
            ? time <= 0
            : timeout instanceof Duration left && left.compareTo(Duration.ZERO) <= 0;
    ThreadState thread = none ? null : threads.current();
    PoolLimit pool = thread == null ? null : watched(thread, adapter, probe, self);
    if (thread != null && pool != null && current(thread, pool) == null) {
      BorrowAttempt attempt = begin(thread, pool, key, timeout != null && !isEndless(timeout));
      timings.queueing(attempt);
      attempt.markQueued();
      timings.demand.note(pool, attempt.since);
      pool.queued(attempt, attempt.since);
      threads.markQueued();
    }
  }

  /** A day or more, in whichever unit, is how a pool writes that there is no timeout. */
  private static boolean isEndless(Object timeout) {
    return timeout instanceof Long time
        ? time >= DAY_SECONDS * Clock.SECONDS
        : timeout instanceof Duration left && left.toSeconds() >= DAY_SECONDS;
  }

  void borrowed(
      PoolAdapter adapter,
      Probe probe,
      @Nullable Object self,
      @Nullable Object key,
      @Nullable Object result,
      @Nullable Throwable thrown) {
    ThreadState thread = threads.current();
    if (thread == null) {
      return;
    }
    int site = thread.takeBorrowSite();
    LentItem item = result == null ? null : pools.item(adapter, adapter.lent(result));
    int drawn = Hooks.UNDRAWN;
    if (item != null && thread.borrowing() == null && item.pool.refersTo(self)) {
      drawn = item.sampler.weigh(drawn);
      if (drawn == 0 && !LoanRecorder.borrowsSeldom(thread) && item.lendQuietly(thread, site)) {
        return;
      }
    }
    PoolLimit pool = watched(thread, adapter, probe, self);
    if (pool != null && !endQueued(thread, pool, result, thrown)) {
      if (thrown != null) {
        long now = clock.now();
        refused(pool, adapter.failure(thrown, false), null, hash(key), thread.id(), now, now);
      } else if (result != null) {
        loans.lend(
            pool, thread, site, loans.ask(thread, pool, site), hash(key), drawn, result, null);
      }
    }
  }

  /** Returns false if the borrow has not queued. */
  private boolean endQueued(
      ThreadState thread, PoolLimit pool, @Nullable Object result, @Nullable Throwable thrown) {
    BorrowAttempt attempt = current(thread, pool);
    if (attempt != null) {
      attempt.leave();
      answer(attempt, result, thrown);
    }
    return attempt != null;
  }

  boolean attempting(
      PoolAdapter adapter, Probe probe, @Nullable Object self, @Nullable Object key) {
    ThreadState thread = threads.current();
    PoolLimit pool = thread == null ? null : watched(thread, adapter, probe, self);
    if (thread == null
        || pool == null
        || (adapter.has(Quirk.NESTS_ATTEMPTS) && current(thread, pool) != null)) {
      return false;
    }
    BorrowAttempt attempt = begin(thread, pool, key, true);
    if (adapter.has(Quirk.HIDES_ITS_QUEUE)) {
      threads.markQueued();
      if (pool.seemsFull()) {
        pool.queued(attempt, attempt.since);
      }
    }
    return true;
  }

  void attempted(@Nullable Object result, @Nullable Throwable thrown) {
    ThreadState thread = threads.currentIfAny();
    BorrowAttempt attempt = thread == null ? null : BorrowAttempt.of(thread);
    if (attempt == null) {
      return;
    }
    attempt.leave();
    if (thrown != null || !pool(attempt).adapter.isPending(result)) {
      answer(attempt, result, thrown);
    } else if (!pool(attempt).adapter.has(Quirk.QUEUES_LATER)) {
      queued(attempt);
    }
  }

  void requestQueued(@Nullable Object request) {
    queued(request == null ? null : pools.pending.find(request));
  }

  private void queued(@Nullable BorrowAttempt attempt) {
    if (attempt != null && !attempt.isOver()) {
      attempt.markQueued();
      timings.demand.note(attempt.limit, attempt.since);
      pool(attempt).queued(attempt, attempt.since);
      pools.pending.lookAt(0);
    }
  }

  private static PoolLimit pool(BorrowAttempt attempt) {
    return (PoolLimit) attempt.limit;
  }

  void bind(PoolAdapter adapter, @Nullable Object request) {
    ThreadState thread = threads.currentIfAny();
    BorrowAttempt attempt = thread == null ? null : BorrowAttempt.of(thread);
    if (attempt != null
        && request != null
        && attempt.call() == null
        && pool(attempt).adapter.equals(adapter)) {
      Call call =
          assembled(attempt, request, loans.ask(attempt.thread, pool(attempt), attempt.site()));
      attempt.call(call);
      // The thread will have moved on, so no later look at its stack may stand in for this one.
      attempt.stack(call.stack() != null ? call.stack() : CallStack.of());
      pools.pending.bind(request, attempt);
    }
  }

  /** The call with the frames that assembled its pipeline, if it is a pipeline's. */
  private Call assembled(BorrowAttempt attempt, Object request, Call call) {
    Peer peer = pool(attempt).adapter.pipelinesPeer();
    CallStack borrow = call.stack();
    Origin origin = peer == null ? null : pools.assemblies.find(request, peer, borrow == null);
    attempt.origin(origin);
    borrow = origin != null && borrow == null ? CallStack.toKeep(pool(attempt).stats()) : borrow;
    return origin == null || borrow == null
        ? call
        : new Call(call.thread(), null, origin.behind(borrow), call.trace());
  }

  void granted(@Nullable Object request, @Nullable Object result) {
    BorrowAttempt attempt = request == null ? null : pools.pending.find(request);
    if (attempt != null) {
      answer(attempt, Objects.requireNonNullElse(result, true), null);
    }
  }

  void failed(Probe probe, @Nullable Object request, @Nullable Throwable thrown) {
    BorrowAttempt attempt = request == null ? null : pools.pending.find(request);
    if (attempt != null && probe.outcome() == null && thrown != null) {
      answer(attempt, null, thrown);
    } else if (attempt != null && pools.pending.end(attempt)) {
      Outcome known = probe.outcome();
      close(attempt, known != null ? known : pool(attempt).adapter.cancellation(), clock.now());
    }
  }

  /** Ends the attempt, unless another thread has. */
  private void answer(BorrowAttempt attempt, @Nullable Object result, @Nullable Throwable thrown) {
    if (!pools.pending.end(attempt)) {
      return;
    }
    long now = clock.now();
    PoolLimit pool = pool(attempt);
    if (thrown != null) {
      close(attempt, pool.adapter.failure(thrown, attempt.isWait(now)), now);
    } else if (result == null || pool.adapter.isRefusal(result)) {
      close(attempt, attempt.isWait(now) ? Outcome.TIMEOUT : Outcome.REJECTED, now);
    } else {
      close(attempt, Outcome.ACQUIRED, now);
      Call call =
          attempt.call() != null ? attempt.call() : loans.ask(attempt.thread, pool, attempt.site());
      loans.lend(
          pool,
          attempt.thread,
          attempt.site(),
          call,
          attempt.key,
          Hooks.UNDRAWN,
          result,
          attempt.origin());
    }
  }

  /**
   * An attempt with no outcome has failed for a reason other than the limit, and does not count.
   */
  private void close(BorrowAttempt attempt, @Nullable Outcome outcome, long now) {
    if (outcome != Outcome.ACQUIRED) {
      boolean own =
          attempt.caller() != Retries.NO_THREAD && attempt.thread.refersTo(Thread.currentThread());
      refused(
          pool(attempt),
          outcome,
          own ? null : attempt.call(),
          attempt.key,
          attempt.caller(),
          attempt.since,
          now);
    }
    if (outcome != null && attempt.isWait(now)) {
      timings.demand.note(attempt.limit, now);
      timings.waited(attempt.thread, attempt, attempt.call(), attempt.since, now, outcome);
    }
  }

  private void refused(
      PoolLimit pool,
      @Nullable Outcome outcome,
      @Nullable Call began,
      int key,
      long caller,
      long asked,
      long now) {
    if (outcome != null) {
      timings.failed(pool.stats(), outcome, began);
      timings.demand.note(pool, now);
      if (outcome != Outcome.INTERRUPTED) {
        pool.refused(key, caller, asked, now);
      }
    }
  }

  void refusedReturn(
      PoolAdapter adapter, Probe probe, @Nullable Object self, @Nullable Throwable thrown) {
    ThreadState thread = thrown instanceof IllegalStateException ? threads.current() : null;
    PoolLimit pool = thread == null ? null : watched(thread, adapter, probe, self);
    if (thread != null && pool != null) {
      pool.stats().unmatched.incrementAndGet();
      Auditor auditor = events.auditor();
      if (auditor != null) {
        auditor.refused(pool.stats(), null);
      }
      CallStack stack = Place.stack(null, pool.stats(), true);
      if (stack != null) {
        Call call = new Call(thread.name(), null, stack, timings.trace(thread));
        events.add(new Event.UnlockByNonOwner(pool.stats(), call, null));
      }
    }
  }
}
