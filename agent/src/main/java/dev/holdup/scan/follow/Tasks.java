package dev.holdup.scan.follow;

import dev.holdup.base.model.Kind;
import dev.holdup.libraries.jdk.AsyncTasks;
import dev.holdup.libraries.jdk.Futures;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.source.BusyExecutor;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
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
      return state != null ? runBy(List.of(state), Certainty.FIRM) : queued().get(blocker);
    }
    Runners runners = running().get(blocker);
    if (runners == null) {
      return queued().get(blocker);
    }
    return runners.needed.isEmpty()
        ? runBy(runners.others, Certainty.LOOSE)
        : runBy(runners.needed, Certainty.FIRM);
  }

  /** The threads of the executor in whose queue the task is, or null. */
  @Nullable Resource queueOf(Object task) {
    return queued().get(task);
  }

  Resource runBy(Collection<ThreadState> runners, Certainty certainty) {
    return Resource.behind(
        List.copyOf(runners),
        table.named("future", Kind.FUTURE),
        Reason.TASK_RUNNING,
        certainty,
        0);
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
                executor.executor(), executor.isFull() ? Certainty.FIRM : Certainty.LOOSE, tasks);
        Resource loose = Resource.threadsOf(executor.executor(), Certainty.LOOSE, tasks);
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
