package dev.holdup.scan.follow;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.libraries.jdk.ForkJoinPools;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import dev.holdup.state.threads.Wait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the workers that a thread waits for when it joins a {@code ForkJoinTask}, as the caller of
 * a parallel stream does. One serves one pass.
 *
 * <p>Nothing records which worker runs which task. So this rules workers out, by their stacks, and
 * the wait is for any one of the rest: it is stuck only if they all are.
 */
final class ForkJoins {
  /** For so long a stack stands for its worker, where no proof rests on it. */
  private static final long TRUSTED = 2 * Clock.SECONDS;

  /**
   * A pool with busy workers.
   *
   * @param queued the {@link #kindOf kinds} of the tasks in its queues
   */
  private record Pool(List<Thread> busy, Set<Object> queued, boolean full, boolean common) {}

  private final ForkJoinPools adapter;
  private final PlatformThreads platform;
  private final ThreadTable states;
  private final StatsTable table;
  private final StackCache stacks;
  private final WorkerStacks workers;
  private final long now;
  private @Nullable IdentityHashMap<Object, Pool> pools;

  ForkJoins(
      ForkJoinPools adapter,
      PlatformThreads platform,
      ThreadTable states,
      StatsTable table,
      StackCache stacks,
      WorkerStacks workers,
      long now) {
    this.adapter = adapter;
    this.platform = platform;
    this.states = states;
    this.table = table;
    this.stacks = stacks;
    this.workers = workers;
    this.now = now;
  }

  /** Null if no worker can be running the task, or a part of it. */
  @Nullable Resource target(ThreadState waiter, Thread thread, ForkJoinTask<?> task, Wait wait) {
    long since = wait.since;
    Set<ThreadState> runners = new LinkedHashSet<>();
    List<ThreadState> others = new ArrayList<>();
    boolean open = false;
    for (Pool pool : poolsOf(task, thread)) {
      // Any worker could take up a part that is still queued, and so could an idle one.
      boolean queued = pool.queued.contains(kindOf(task));
      open |= queued && !pool.full;
      for (Thread worker : pool.busy) {
        ThreadState state = states.of(worker);
        open |= state == null;
        if (state != null && !state.equals(waiter) && !joinsAnotherPart(worker, task)) {
          (queued ? runners : others).add(state);
        }
      }
    }
    workers.take(others, since, Need.STALL);
    workers.take(others, now - TRUSTED, Need.SAMPLE);
    moveRunners(others, runners, task, since);
    boolean stopped = !runners.isEmpty() && runners.stream().noneMatch(ForkJoins::isRunning);
    if (!stopped) {
      workers.forgetProof(wait);
    } else if (!workers.isProven(wait, runners)) {
      // This may be a deadlock, unless one of the others has taken up a part since its stack.
      workers.take(others, now, Need.STALL);
      moveRunners(others, runners, task, since);
      if (others.stream().allMatch(other -> workers.of(other, now) != null)) {
        workers.prove(wait, runners);
      }
    }
    // A stream's pool is known. For another task, workers that nobody has seen may be of any.
    if (runners.stream().noneMatch(one -> isStream(task) || workers.of(one, since) != null)) {
      return null;
    }
    boolean proven =
        workers.isProven(wait, runners) && isLeftToWorkers(task, new Wanted(waiter, since, true));
    LockStats name = table.named("future", Kind.FUTURE);
    HoldState state = runners.size() == 1 ? HoldState.AT_WORK : HoldState.GUESSED;
    return new Resource(
        name,
        null,
        Reason.FORKED,
        open ? Certainty.LOOSE : proven ? Certainty.FIRM : Certainty.GUESSED,
        new ArrayList<>(1),
        runners.stream().map(runner -> Holder.inTheWay(runner, name, state)).toList(),
        List.of(),
        0);
  }

  /** What a task has in common with its parts: their class. A plain task is its own only part. */
  private static Object kindOf(ForkJoinTask<?> task) {
    return ForkJoinPools.isPlain(task) ? task : task.getClass();
  }

  /** Moves the workers that no stack rules out to the runners. */
  private void moveRunners(
      List<ThreadState> others, Set<ThreadState> runners, ForkJoinTask<?> task, long since) {
    for (ThreadState worker : others) {
      CallStack stack = workers.of(worker, since);
      if (stack == null || !stack.isWhole() || runsOneLike(task, stack)) {
        runners.add(worker);
      }
    }
    others.removeAll(runners);
  }

  private static boolean runsOneLike(ForkJoinTask<?> task, CallStack stack) {
    return Arrays.stream(stack.frames())
        .map(StackTraceElement::getClassName)
        .anyMatch(
            name ->
                name.startsWith("java.util.concurrent.")
                    ? name.equals(task.getClass().getName())
                    : Adapter.isA(task.getClass(), name));
  }

  /** Such a worker waits for the same workers in turn, and is no step of its own. */
  private static boolean joinsAnotherPart(Thread worker, ForkJoinTask<?> task) {
    ForkJoinTask<?> joined = ForkJoinPools.joinedBy(worker);
    return joined != null && kindOf(joined).equals(kindOf(task));
  }

  private static boolean isRunning(ThreadState state) {
    Thread thread = state.get();
    return thread == null || ThreadInternals.state(thread) == Thread.State.RUNNABLE;
  }

  /**
   * Whether only a worker can end the task. That holds for a stream, and for what the waiter has
   * given to a pool in this very call. Any other may be run, or completed, by any thread.
   */
  private boolean isLeftToWorkers(ForkJoinTask<?> task, Wanted waiter) {
    if (isStream(task) || task instanceof CountedCompleter) {
      return isStream(task);
    }
    stacks.take(Stream.of(waiter), Need.EVIDENCE);
    CallStack stack = stacks.of(waiter);
    return stack != null
        && Arrays.stream(stack.frames(), 0, stack.jdkFrames())
            .anyMatch(
                frame ->
                    frame.getClassName().equals("java.util.concurrent.ForkJoinPool")
                        && frame.getMethodName().startsWith("invoke"));
  }

  private static boolean isStream(ForkJoinTask<?> task) {
    return task.getClass().getName().startsWith("java.util.stream.");
  }

  /** A stream runs in its caller's pool, or else the common one. Other tasks may be in any. */
  private List<Pool> poolsOf(ForkJoinTask<?> task, Thread waiter) {
    if (!isStream(task)) {
      return List.copyOf(pools().values());
    }
    return waiter instanceof ForkJoinWorkerThread worker && !pools().isEmpty()
        ? Stream.ofNullable(pools().get(adapter.poolOf(worker))).toList()
        : pools().values().stream().filter(Pool::common).toList();
  }

  private IdentityHashMap<Object, Pool> pools() {
    if (pools == null) {
      pools = new IdentityHashMap<>();
      try {
        for (ForkJoinWorkerThread worker : platform.workers) {
          Object pool = adapter.poolOf(worker);
          if (!adapter.isIdle(worker, pool)) {
            pools.computeIfAbsent(pool, this::read).busy.add(worker);
          }
        }
      } catch (UnknownShape anotherJava) {
        // The source that reads the executors says so.
        pools.clear();
      }
    }
    return pools;
  }

  private Pool read(Object pool) {
    return new Pool(
        new ArrayList<>(),
        adapter
            .allTasks(pool)
            .map(task -> kindOf((ForkJoinTask<?>) task))
            .collect(Collectors.toSet()),
        adapter.isFull(pool),
        adapter.isCommon(pool));
  }
}
