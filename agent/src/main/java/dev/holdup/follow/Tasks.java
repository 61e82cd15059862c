package dev.holdup.follow;

import dev.holdup.adapters.Futures;
import dev.holdup.model.Kind;
import dev.holdup.observe.BusyExecutor;
import dev.holdup.record.Recording;
import dev.holdup.state.ThreadState;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the task that a parked thread waits for, and who runs it or will. One serves one pass. */
final class Tasks {
  /** The threads that run tasks which one waiter waits for. */
  private static final class Runners {
    final Set<ThreadState> needed = new LinkedHashSet<>();
    final Set<ThreadState> others = new LinkedHashSet<>();
  }

  private final Recording recording;
  private final Futures futures;
  private final List<BusyExecutor> executors;

  // Both by the waiter's blocker, and filled only once a waiter needs them.
  private @Nullable IdentityHashMap<Object, Runners> running;
  private @Nullable IdentityHashMap<Object, Target> queued;

  Tasks(Recording recording, Futures futures, List<BusyExecutor> executors) {
    this.recording = recording;
    this.futures = futures;
    this.executors = executors;
  }

  /** Null if no task is known to complete the future. */
  @Nullable Target target(Object blocker) {
    if (blocker instanceof FutureTask<?> task) {
      Thread runner = futures.runner(task);
      ThreadState state = runner == null ? null : recording.threads.of(runner);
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

  Target runBy(Collection<ThreadState> runners, Tie tie) {
    return new Target(
        recording.stats.named("future", Kind.FUTURE),
        Reason.TASK_RUNNING,
        List.copyOf(runners),
        tie,
        0);
  }

  List<ThreadState> workers(BusyExecutor executor) {
    return executor.load().workers().stream()
        .flatMap(worker -> Stream.ofNullable(recording.threads.of(worker.thread())))
        .toList();
  }

  private IdentityHashMap<Object, Runners> running() {
    if (running == null) {
      IdentityHashMap<Object, Runners> all = new IdentityHashMap<>();
      recording.adapters.asyncTasks.forEach(
          task ->
              futures.ofFuture(
                  task.future(),
                  (blocker, needed) -> {
                    ThreadState runner = recording.threads.of(task.thread());
                    if (runner != null) {
                      Runners its = all.computeIfAbsent(blocker, any -> new Runners());
                      (needed ? its.needed : its.others).add(runner);
                    }
                  }));
      running = all;
    }
    return running;
  }

  private IdentityHashMap<Object, Target> queued() {
    if (queued == null) {
      IdentityHashMap<Object, Target> all = new IdentityHashMap<>();
      for (BusyExecutor executor : executors) {
        List<ThreadState> workers = workers(executor);
        // An executor that may still grow will do so if enough tasks come.
        Target firm = queuedIn(executor, workers, executor.isFull() ? Tie.FIRM : Tie.LOOSE);
        Target loose = queuedIn(executor, workers, Tie.LOOSE);
        for (Object task : executor.load().idle() > 0 ? List.of() : executor.queued()) {
          futures.ofTask(
              task, (blocker, needed) -> all.putIfAbsent(blocker, needed ? firm : loose));
        }
      }
      queued = all;
    }
    return queued;
  }

  private static Target queuedIn(BusyExecutor executor, List<ThreadState> workers, Tie tie) {
    return new Target(executor.stats(), Reason.TASK_QUEUED, workers, tie, executor.load().queued());
  }
}
