package dev.holdup.scan.limits;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.KnowsItsWaiters;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.record.limit.Limit;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.record.pools.Limits;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.record.pools.StampedLimit;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.ObjectSearch;
import dev.holdup.scan.jvm.ThreadCapture.Captured;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Finds the threads that wait for a pool or a stamped lock with no hook having seen them begin:
 * before an attach, or having lost a race for a lock that looked free.
 */
public final class ParkedBorrowers implements GraphSource {
  private static final int READS_OF_A_QUEUE = 3;

  private final Tuning tuning;
  private final ThreadTable threads;
  private final Places places;
  private final Limits limits;
  private final Adapters adapters;
  private final Clock clock;
  private final ThreadStacks stacks;
  private final AllThreads jvmThreads = new AllThreads();

  public ParkedBorrowers(
      Tuning tuning,
      ThreadTable threads,
      Places places,
      Limits limits,
      Adapters adapters,
      Clock clock,
      ThreadStacks stacks) {
    this.tuning = tuning;
    this.threads = threads;
    this.places = places;
    this.limits = limits;
    this.adapters = adapters;
    this.clock = clock;
    this.stacks = stacks;
  }

  private @Nullable ThreadState unseen(Thread thread) {
    ThreadState state =
        AllThreads.isWaiting(thread) && !ThreadTable.isExempt(thread) ? threads.of(thread) : null;
    return state == null || state.borrowing() != null || limits.pools.pending.find(state) != null
        ? null
        : state;
  }

  private @Nullable PoolAdapter adapter(CallStack stack) {
    for (StackTraceElement frame : stack.frames()) {
      for (Adapter adapter : adapters.all()) {
        if (adapter instanceof PoolAdapter pool && pool.waitsIn(frame)) {
          return pool;
        }
      }
    }
    return null;
  }

  /** Gives the threads of an attach their waits, once the pools and the sites are known. */
  public void discover(List<Captured> all) {
    IdentityHashMap<Object, Optional<PoolLimit>> byBlocker = new IdentityHashMap<>();
    for (Captured one : all) {
      Object blocker = one.blocker();
      if (blocker instanceof StampedLock lock) {
        parkAtStamps(one.thread(), lock, one.stack());
      } else if (AllThreads.isWaiting(one.state())) {
        byBlocker
            .computeIfAbsent(
                blocker == null ? one : blocker,
                any -> Optional.ofNullable(pool(adapter(one.stack()), one.thread().get(), blocker)))
            .ifPresent(pool -> park(one.thread(), blocker, pool, pool.stats(), null, one.stack()));
      }
    }
  }

  /**
   * The pool that says that the thread waits for it. Where pools cannot say, the only one of its
   * library's, or else the one that has the blocker among its parts.
   */
  private @Nullable PoolLimit pool(
      @Nullable PoolAdapter adapter, @Nullable Thread thread, @Nullable Object blocker) {
    List<PoolLimit> likely = new ArrayList<>(limits.pools.list());
    likely.removeIf(pool -> !pool.adapter.equals(adapter));
    if (adapter instanceof KnowsItsWaiters queues) {
      likely.removeIf(pool -> !isAwaited(queues, pool.get(), thread, blocker));
    } else if (likely.size() > 1) {
      likely.removeIf(
          pool ->
              blocker == null ? !pool.isExhausted() : !ObjectSearch.isPartOf(pool.get(), blocker));
    }
    return likely.size() == 1 && !likely.get(0).stats().options.ignore() ? likely.get(0) : null;
  }

  private static boolean isAwaited(
      KnowsItsWaiters queues,
      @Nullable Object pool,
      @Nullable Thread thread,
      @Nullable Object blocker) {
    for (int tries = 0; pool != null && thread != null && tries < READS_OF_A_QUEUE; tries++) {
      try {
        return queues.isAwaitedBy(pool, thread, blocker);
      } catch (RuntimeException changing) {
        Thread.onSpinWait();
      }
    }
    return false;
  }

  /** Finds those that have lost a race. That is too rare to go through virtual threads for it. */
  @Override
  public void addTo(GraphDraft graph) {
    if (graph.isGlance()) {
      return;
    }
    jvmThreads.forEachPlatform(
        thread -> {
          if (LockSupport.getBlocker(thread) instanceof StampedLock lock && places.areComplete()) {
            ThreadState state = unseen(thread);
            CallStack stack = stacks.of(state, Need.DETAIL);
            if (state != null && stack != null) {
              parkAtStamps(state, lock, stack);
            }
          }
        });
  }

  private void parkAtStamps(ThreadState thread, StampedLock lock, CallStack stack) {
    StackTraceElement[] frames = stack.frames();
    int depth =
        (int)
            Arrays.stream(frames)
                .takeWhile(frame -> JdkCode.isLockMachinery(frame.getClassName()))
                .count();
    Kind kind =
        Arrays.stream(frames, 0, depth)
                .anyMatch(frame -> frame.getMethodName().equals("acquireRead"))
            ? Kind.READ_LOCK
            : Kind.WRITE_LOCK;
    if (depth == 0
        || depth == frames.length
        || JdkCode.isClass(frames[depth].getClassName())
        || !tuning.scope().covers(frames[depth].getClassName())
        || !tuning.kinds().contains(kind)) {
      return;
    }
    boolean view = frames[depth - 1].getClassName().endsWith("View");
    Place place = places.at(frames[depth], null, -1, view ? Operation.LOCK : Operation.STAMP);
    StampedLimit stamps = limits.stampsOf(lock);
    if (place != null && stamps != null && !place.stats(kind).options.ignore()) {
      place.stats(kind).use(true);
      park(thread, lock, stamps, place.stats(kind), place, stack);
    }
  }

  private void park(
      ThreadState thread,
      @Nullable Object blocker,
      Limit limit,
      LockStats stats,
      @Nullable Place place,
      CallStack stack) {
    Thread live = thread.get();
    if (live != null && unseen(live) != null && LockSupport.getBlocker(live) == blocker) {
      boolean timed = ThreadInternals.state(live) == Thread.State.TIMED_WAITING;
      BorrowAttempt attempt = new BorrowAttempt(limit, stats.kind, thread, 0, timed, clock.now());
      attempt.name(stats, place).stack(stack);
      limits.pools.pending.park(attempt, blocker, true);
    }
  }
}
