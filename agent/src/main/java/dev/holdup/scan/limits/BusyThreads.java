package dev.holdup.scan.limits;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.adapter.ExecutorAdapter.Load;
import dev.holdup.libraries.adapter.ExecutorAdapter.Worker;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.Blame;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the threads of a full executor are. A few are looked at each time, in turn. */
public final class BusyThreads {
  private static final long BETWEEN_LOOKS = 500 * Clock.MILLIS;

  /** The stack of an earlier task says nothing of the present once it is this much behind. */
  private static final long STALE = 10 * Clock.SECONDS;

  private static final int AT_FIRST = 32;
  private static final int AT_A_TIME = 8;

  /** What is known of one thread. Its latest stack, which may be of an earlier task, is cached. */
  private static final class WorkerState {
    long task;
    long since;
    long looked;
    long fingerprint;

    /** Whether that stack is of the task that the thread has now. */
    boolean isCurrent() {
      return looked >= since;
    }
  }

  private final ExecutorLimit executor;
  private final ThreadTable states;
  private final Places places;
  private final StackCache stacks;
  private Map<ThreadState, WorkerState> threads = new LinkedHashMap<>();
  private long nextLook;
  private long lastLook;

  public BusyThreads(ExecutorLimit executor, ThreadTable states, Places places, StackCache stacks) {
    this.executor = executor;
    this.states = states;
    this.places = places;
    this.stacks = stacks;
  }

  /** Follows the threads that are busy now. The list is empty once the executor has room again. */
  void update(List<Worker> workers, long now) {
    Map<ThreadState, WorkerState> before = threads;
    threads = new LinkedHashMap<>();
    for (Worker worker : workers) {
      ThreadState state = states.of(worker.thread());
      if (state != null) {
        WorkerState seen = before.getOrDefault(state, new WorkerState());
        seen.since = seen.since == 0 || seen.task != worker.task() ? now : seen.since;
        seen.task = worker.task();
        threads.put(state, seen);
      }
    }
    if (now >= nextLook && !threads.isEmpty()) {
      nextLook = now + BETWEEN_LOOKS;
      look(now - lastLook > STALE / 4 ? AT_FIRST : AT_A_TIME, now);
    }
  }

  private void look(int most, long now) {
    List<ThreadState> due =
        threads.entrySet().stream()
            .sorted(
                Map.Entry.comparingByValue(
                    Comparator.comparing(WorkerState::isCurrent)
                        .thenComparingLong(seen -> seen.looked)))
            .limit(most)
            .map(Map.Entry::getKey)
            .toList();
    stacks.take(due.stream().map(thread -> new Wanted(thread, now)), Need.SAMPLE);
    threads.forEach(
        (thread, seen) -> {
          CallStack stack = stacks.of(new Wanted(thread, Math.max(seen.since, seen.looked + 1)));
          if (stack != null) {
            // Where tasks are not counted, a thread that has moved may have taken another.
            boolean moved = seen.looked != 0 && seen.fingerprint != stack.fingerprint();
            seen.looked = stacks.taken(thread);
            seen.since = moved && seen.task < 0 ? seen.looked : seen.since;
            seen.fingerprint = stack.fingerprint();
            lastLook = Math.max(lastLook, seen.looked);
          }
        });
  }

  private @Nullable CallStack latest(ThreadState thread, WorkerState seen) {
    return seen.looked == 0 ? null : stacks.of(new Wanted(thread, seen.looked, true));
  }

  private boolean isIdle(@Nullable CallStack stack) {
    String runner = executor.adapter.runsTasksIn();
    if (stack != null && runner != null) {
      return stack.isWhole()
          && Arrays.stream(stack.frames()).noneMatch(frame -> frame.getClassName().equals(runner));
    }
    return stack != null
        && Arrays.stream(stack.frames())
            .map(StackTraceElement::getClassName)
            .filter(name -> !executor.adapter.isSkippedInNames(name))
            .limit(1)
            .anyMatch(executor.adapter::idlesIn);
  }

  /**
   * The reading without the threads that were last seen to run no task, such as Jetty's acceptors.
   * If that leaves fewer than are busy, a stack is out of date, and all stay.
   */
  Load withoutIdle(Load load) {
    List<Worker> working = load.workers().stream().filter(one -> !wasIdle(one)).toList();
    return working.size() < load.busy()
        ? load
        : new Load(load.limit(), load.busy(), load.idle(), load.started(), load.queued(), working);
  }

  private boolean wasIdle(Worker worker) {
    ThreadState thread = threads.isEmpty() ? null : states.of(worker.thread());
    WorkerState seen = threads.get(thread);
    return thread != null && seen != null && isIdle(latest(thread, seen));
  }

  /** The threads of this reading, for those who wait for a task of the executor's. */
  List<Holder> atWork(Load load) {
    return load.workers().stream()
        .flatMap(worker -> Stream.ofNullable(states.of(worker.thread())))
        .map(thread -> Holder.inTheWay(thread, executor.stats(), HoldState.AT_WORK))
        .toList();
  }

  /** The threads that have been looked at stand for all. */
  Blame.Share[] shares() {
    Map<String, Long> parts = new HashMap<>();
    for (Map.Entry<ThreadState, WorkerState> one : threads.entrySet()) {
      WorkerState seen = one.getValue();
      CallStack stack = latest(one.getKey(), seen);
      boolean stale = !seen.isCurrent() && lastLook - seen.looked > STALE;
      StackTraceElement site = stale || isIdle(stack) ? null : Where.own(null, stack);
      if (site != null) {
        parts.merge(places.function(site), 1L, Long::sum);
      }
    }
    return Blame.shares(parts.isEmpty() ? Map.of(StatsTable.OTHER, 1L) : parts);
  }

  List<Holder> holders() {
    List<Holder> holders = new ArrayList<>();
    threads.forEach(
        (thread, seen) -> {
          CallStack stack = latest(thread, seen);
          if (!isIdle(stack)) {
            Call now = new Call(thread.name(), null, seen.isCurrent() ? stack : null, null);
            holders.add(Holder.seen(thread, Kind.EXECUTOR, seen.since, executor.stats(), now));
          }
        });
    return holders;
  }
}
