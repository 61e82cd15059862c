package dev.holdup.record;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.record.events.Auditor;
import dev.holdup.record.events.Events;
import dev.holdup.record.events.Timings;
import dev.holdup.record.permits.PermitHold;
import dev.holdup.record.pools.LentItem;
import dev.holdup.record.pools.Origin;
import dev.holdup.record.pools.PipelineLoan;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.record.pools.PoolTable;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import org.jspecify.annotations.Nullable;

/** Opens a pool's loan once a borrow has succeeded, and closes it at the return. */
final class LoanRecorder {
  /** A thread that borrows no more often than this has a stack each time, however busy the pool. */
  private static final long SELDOM = 500 * Clock.MILLIS;

  private final RateLimit seldomStacks = Rate.STACKS_OF_RARE_BORROWERS.limit();
  private final ThreadTable threads;
  private final Places places;
  private final PoolTable pools;
  private final Clock clock;
  private final Timings timings;
  private final Events events;
  private final Health health;

  LoanRecorder(
      ThreadTable threads,
      Places places,
      PoolTable pools,
      Clock clock,
      Timings timings,
      Events events,
      Health health) {
    this.threads = threads;
    this.places = places;
    this.pools = pools;
    this.clock = clock;
    this.timings = timings;
    this.events = events;
    this.health = health;
  }

  static boolean borrowsSeldom(ThreadState thread) {
    return Hooks.tick - thread.lastBorrowStack() >= SELDOM;
  }

  /** The current thread's call. Only a stack shows its line for sure, so it has one if it can. */
  Call ask(ThreadState thread, PoolLimit pool, int site) {
    Place place = places.get(site);
    boolean seldom = borrowsSeldom(thread);
    if (seldom) {
      thread.lastBorrowStack(Hooks.tick);
    }
    CallStack stack =
        seldom && seldomStacks.take(Hooks.tick)
            ? CallStack.toKeep(pool.stats())
            : Place.stack(place, pool.stats(), true);
    return new Call(
        thread.name(),
        stack == null ? place : null,
        stack,
        stack == null ? null : timings.trace(thread));
  }

  void lend(
      PoolLimit pool,
      ThreadState thread,
      int site,
      Call call,
      int key,
      int drawn,
      Object result,
      @Nullable Origin origin) {
    Object item = pool.adapter.lent(result);
    LentItem known = pools.item(pool.adapter, item);
    if (!pool.adapter.beginsLoan(item, known != null && known.isLent())) {
      return;
    }
    LockStats stats = pool.stats();
    stats.acquisitions.increment();
    if (call.stack() == null) {
      pool.markHot(site);
    }
    Hold.Start start =
        new Hold.Start(thread, pool, stats, call.place(), Hooks.tick, stats.sampler.weigh(drawn));
    Hold loan =
        item == null
            ? new PermitHold(start, 1, null)
            : call.stack() != null && pool.adapter.pipelinesPeer() != null
                ? new PipelineLoan(start, origin, item)
                : new Hold(start);
    loan.stack(call.stack());
    loan.trace(call.trace());
    Object handle = call.stack() == null ? null : pool.adapter.handle(result);

    loan.resume(clock.now());
    Auditor auditor = events.auditor();
    if (!pool.lend(loan, item, key, handle)) {
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
    } else if (auditor != null && pool.canLeak()) {
      auditor.lent(pool, loan, item);
    }
    if (loan.weight > 1) {
      // The bookkeeping would count as holding, times the sample's weight.
      loan.resume(clock.now());
    }
  }

  void takingOver(PoolAdapter adapter, @Nullable Object lent) {
    LentItem item = pools.item(adapter, lent);
    if (item != null) {
      item.handTo(threads.current());
    }
  }

  void wrapped(PoolAdapter adapter, @Nullable Object wrapper) {
    LentItem item = wrapper == null ? null : pools.item(adapter, adapter.wrapped(wrapper));
    if (item != null) {
      item.heldThrough(wrapper);
    }
  }

  /** The application may use what is behind the wrapper, long after it has dropped that. */
  void unwrapped(PoolAdapter adapter, @Nullable Object wrapper) {
    LentItem item = wrapper == null ? null : pools.item(adapter, adapter.wrapped(wrapper));
    if (item != null) {
      item.heldThrough(null);
    }
  }

  void returning(
      PoolAdapter adapter, Probe probe, @Nullable Object self, @Nullable Object argument) {
    Object lent = adapter.returned(probe, self, argument);
    LentItem item = pools.item(adapter, lent);
    if (item != null) {
      if (!item.returnQuietly()) {
        long now = clock.now();
        close(item.pool, item.pool.takeBack(item), now);
      }
    } else if ((lent == null || adapter.has(Quirk.DECLARED))
        && (argument != null || probe.argument() == Probe.NO_ARGUMENT)) {
      returningAny(adapter, adapter.pool(probe, self));
    }
  }

  private void close(PoolLimit pool, @Nullable Hold loan, long now) {
    if (loan != null && loan.weight > 0) {
      pool.stats().demand.held(loan.since(), now);
    }
    timings.closeLoan(loan, pool.stats().sampler, now);
  }

  private void returningAny(PoolAdapter adapter, @Nullable Object instance) {
    PoolLimit pool = instance == null ? null : pools.find(adapter, instance);
    if (pool != null) {
      long now = clock.now();
      Hold loan = pool.takeBackAny(threads.currentIfAny());
      close(pool, loan, now);
      Auditor auditor = events.auditor();
      if (auditor != null) {
        auditor.returned(pool, Kind.POOL);
      }
    }
  }
}
