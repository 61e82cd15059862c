package dev.holdup.follow;

import dev.holdup.adapters.AsyncTasks;
import dev.holdup.adapters.Futures;
import dev.holdup.graph.Reason;
import dev.holdup.graph.Resource;
import dev.holdup.graph.Tie;
import dev.holdup.model.Kind;
import dev.holdup.observe.BusyExecutor;
import dev.holdup.state.ThreadState;
import dev.holdup.state.ThreadTable;
import dev.holdup.stats.StatsTable;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Finds the task that a parked thread waits for, and who runs it or will. One serves one pass. */
final class Tasks {
  /** The threads that run tasks which one waiter waits for. */
  private static final class Runners {
    final Set<ThreadState> needed = new LinkedHashSet<>();
    final Set<ThreadState> others = new LinkedHashSet<>();
  }

  private final ThreadTable states;
  private final StatsTable table;
  private final AsyncTasks asyncTasks;
  private final Futures futures;
  private final List<BusyExecutor> executors;

  // Both by the waiter's blocker, and filled only once a waiter needs them.
  private @Nullable IdentityHashMap<Object, Runners> running;
  private @Nullable IdentityHashMap<Object, Resource> queued;

  Tasks(
      ThreadTable states,
      StatsTable table,
      AsyncTasks asyncTasks,
      Futures futures,
      List<BusyExecutor> executors) {
    this.states = states;
    this.table = table;
    this.asyncTasks = asyncTasks;
    this.futures = futures;
    this.executors = executors;
  }

  /** Null if no task is known to complete the future. */
  @Nullable Resource target(Object blocker) {
    if (blocker instanceof FutureTask<?> task) {
      Thread runner = futures.runner(task);
      ThreadState state = runner == null ? null : states.of(runner);
      return state != null ? runBy(List.of(state), Tie.FIRM) : queued().get(blocker);
    }
    Runners runners = running().get(blocker);
    if (runners == null) {
      return queued().get(blocker);
    }
    return runners.needed.isEmpty()
        ? runBy(runners.others, Tie.LOOSE)
        : runBy(runners.needed, Tie.FIRM);
  }

  Resource runBy(Collection<ThreadState> runners, Tie tie) {
    return Resource.behind(
        List.copyOf(runners), table.named("future", Kind.FUTURE), Reason.TASK_RUNNING, tie, 0);
  }

  private IdentityHashMap<Object, Runners> running() {
    if (running == null) {
      IdentityHashMap<Object, Runners> all = new IdentityHashMap<>();
      asyncTasks.forEach(
          task ->
              futures.ofFuture(
                  task.future(),
                  (blocker, needed) -> {
                    ThreadState runner = states.of(task.thread());
                    if (runner != null) {
                      Runners its = all.computeIfAbsent(blocker, any -> new Runners());
                      (needed ? its.needed : its.others).add(runner);
                    }
                  }));
      running = all;
    }
    return running;
  }

  private IdentityHashMap<Object, Resource> queued() {
    if (queued == null) {
      IdentityHashMap<Object, Resource> all = new IdentityHashMap<>();
      for (BusyExecutor executor : executors) {
        long tasks = executor.load().queued();
        // An executor that may still grow will do so if enough tasks come.
        Resource firm =
            Resource.threadsOf(
                executor.executor(), executor.isFull() ? Tie.FIRM : Tie.LOOSE, tasks);
        Resource loose = Resource.threadsOf(executor.executor(), Tie.LOOSE, tasks);
        for (Object task : executor.load().idle() > 0 ? List.of() : executor.queued()) {
          futures.ofTask(
              task, (blocker, needed) -> all.putIfAbsent(blocker, needed ? firm : loose));
        }
      }
      queued = all;
    }
    return queued;
  }
}
