package dev.holdup.observe;

import dev.holdup.adapters.Adapter;
import dev.holdup.adapters.PoolAdapter;
import dev.holdup.jdk.ThreadInternals;
import dev.holdup.library.JdkCode;
import dev.holdup.model.Kind;
import dev.holdup.pools.Attempt;
import dev.holdup.pools.Lender;
import dev.holdup.pools.WatchedPool;
import dev.holdup.pools.WatchedStamps;
import dev.holdup.record.Recording;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Site.Operation;
import dev.holdup.state.ThreadState;
import dev.holdup.state.ThreadTable;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Finds the threads that wait for a pool or a stamped lock with no hook having seen them begin:
 * before an attach, or having lost a race for a lock that looked free.
 */
public final class ParkedBorrowers {
  /** Of threads that are parked on one thing, the others borrow the stack of the first. */
  private static final int STACKS_A_BLOCKER = 32;

  private static final int MOST_STACKS = 512;

  /** Threads that are parked on one thing, or a thread that has no blocker. */
  private record Crowd(@Nullable Object blocker, List<ThreadState> threads) {}

  private final Recording recording;
  private final AllThreads threads = new AllThreads();
  private final List<Crowd> crowds = new ArrayList<>();
  private final Map<ThreadState, CallStack> taken = new HashMap<>();

  public ParkedBorrowers(Recording recording) {
    this.recording = recording;
  }

  /** At an attach, before rewriting erases the lines of running frames: takes the stacks. */
  public void discover() {
    IdentityHashMap<Object, Crowd> byBlocker = new IdentityHashMap<>();
    threads.forEach(
        thread -> {
          ThreadState state = unseen(thread);
          Object blocker = LockSupport.getBlocker(thread);
          if (state != null) {
            byBlocker
                .computeIfAbsent(
                    blocker == null ? state : blocker, any -> new Crowd(blocker, new ArrayList<>()))
                .threads
                .add(state);
          }
        });
    List<Crowd> all = new ArrayList<>(byBlocker.values());
    all.sort((one, other) -> other.threads.size() - one.threads.size());
    // Its own ration: an attach must not leave the first findings without their stacks.
    ThreadStacks stacks = new ThreadStacks(recording.clock, recording.health);
    Map<ThreadState, CallStack> first =
        stacks.unrationed(
            all.stream()
                .map(crowd -> crowd.threads.get(0))
                .filter(one -> !taken.containsKey(one))
                .limit(MOST_STACKS)
                .toList());
    first.forEach(taken::putIfAbsent);
    all.removeIf(
        crowd ->
            !(crowd.blocker instanceof StampedLock)
                && adapter(taken.get(crowd.threads.get(0))) == null);
    taken.putAll(
        stacks.unrationed(
            all.stream()
                .flatMap(crowd -> crowd.threads.stream().limit(STACKS_A_BLOCKER))
                .filter(one -> !taken.containsKey(one))
                .limit(MOST_STACKS)
                .toList()));
    crowds.clear();
    crowds.addAll(all);
  }

  private @Nullable ThreadState unseen(Thread thread) {
    ThreadState state =
        AllThreads.isWaiting(thread) && !ThreadTable.isExempt(thread)
            ? recording.threads.of(thread)
            : null;
    return state == null || state.borrowing() != null || recording.pools.pending.find(state) != null
        ? null
        : state;
  }

  private @Nullable PoolAdapter adapter(@Nullable CallStack stack) {
    for (StackTraceElement frame : stack == null ? new StackTraceElement[0] : stack.frames()) {
      for (Adapter adapter : recording.adapters.all()) {
        if (adapter instanceof PoolAdapter pool && pool.waitsIn(frame)) {
          return pool;
        }
      }
    }
    return null;
  }

  /** Gives the threads that were found their waits, once the pools and the sites are known. */
  public void name() {
    for (Crowd crowd : crowds) {
      CallStack first = taken.get(crowd.threads.get(0));
      WatchedPool pool =
          crowd.blocker instanceof StampedLock ? null : pool(adapter(first), crowd.blocker);
      for (ThreadState thread : crowd.threads) {
        CallStack stack = taken.getOrDefault(thread, first);
        if (stack != null && pool != null) {
          park(thread, crowd.blocker, pool, pool.stats(), null, stack);
        } else if (stack != null && crowd.blocker instanceof StampedLock lock) {
          parkAtStamps(thread, lock, stack);
        }
      }
    }
    crowds.clear();
    taken.clear();
  }

  /** The only one of its library's, or else the one that has the blocker among its parts. */
  private @Nullable WatchedPool pool(@Nullable PoolAdapter adapter, @Nullable Object blocker) {
    List<WatchedPool> all =
        recording.pools.list().stream().filter(pool -> pool.adapter.equals(adapter)).toList();
    List<WatchedPool> likely =
        all.size() == 1
            ? all
            : all.stream()
                .filter(
                    pool ->
                        blocker == null
                            ? pool.isExhausted()
                            : ObjectSearch.isPartOf(pool.get(), blocker))
                .toList();
    return likely.size() == 1 && !likely.get(0).stats().options.ignore() ? likely.get(0) : null;
  }

  /** The watchdog's turn. A lost race is too rare to go through virtual threads for it. */
  void review(ThreadStacks stacks) {
    threads.forEachPlatform(
        thread -> {
          if (LockSupport.getBlocker(thread) instanceof StampedLock lock
              && recording.areSitesKnown()) {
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
        || !recording.tuning.scope().covers(frames[depth].getClassName())
        || !recording.tuning.kinds().contains(kind)) {
      return;
    }
    boolean view = frames[depth - 1].getClassName().endsWith("View");
    Place place =
        recording.places.at(frames[depth], null, -1, view ? Operation.LOCK : Operation.STAMP);
    WatchedStamps stamps = recording.stamps.of(lock);
    if (place != null && stamps != null && !place.stats(kind).options.ignore()) {
      place.stats(kind).use(true);
      park(thread, lock, stamps, place.stats(kind), place, stack);
    }
  }

  private void park(
      ThreadState thread,
      @Nullable Object blocker,
      Lender lender,
      LockStats stats,
      @Nullable Place place,
      CallStack stack) {
    Thread live = thread.get();
    if (live != null && unseen(live) != null && LockSupport.getBlocker(live) == blocker) {
      boolean timed = ThreadInternals.state(live) == Thread.State.TIMED_WAITING;
      Attempt attempt = new Attempt(lender, stats.kind, thread, 0, timed, recording.clock.now());
      attempt.name(stats, place).stack(stack);
      recording.pools.pending.park(attempt, blocker, true);
    }
  }
}
