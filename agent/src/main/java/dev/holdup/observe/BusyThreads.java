package dev.holdup.observe;

import dev.holdup.adapters.ExecutorAdapter.Load;
import dev.holdup.adapters.ExecutorAdapter.Worker;
import dev.holdup.clock.Clock;
import dev.holdup.model.Kind;
import dev.holdup.pools.WatchedExecutor;
import dev.holdup.record.Recording;
import dev.holdup.site.CallStack;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.Blame;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the threads of a full executor are. A few are looked at each time, in turn. */
final class BusyThreads {
  private static final long BETWEEN_LOOKS = 500 * Clock.MILLIS;

  /** The stack of an earlier task says nothing of the present once it is this much behind. */
  private static final long STALE = 10 * Clock.SECONDS;

  private static final int AT_FIRST = 32;
  private static final int AT_A_TIME = 8;

  /** What is known of one thread. */
  private static final class Seen {
    long task;
    long since;

    /** The latest, which may be of an earlier task. */
    @Nullable CallStack stack;

    long looked;

    /** Whether the stack is of the task that the thread has now. */
    boolean isCurrent() {
      return stack != null && looked >= since;
    }
  }

  private final Recording recording;
  private final ThreadStacks stacks;
  private final WatchedExecutor executor;
  private Map<ThreadState, Seen> threads = Map.of();
  private long nextLook;
  private long lastLook;

  BusyThreads(Recording recording, ThreadStacks stacks, WatchedExecutor executor) {
    this.recording = recording;
    this.stacks = stacks;
    this.executor = executor;
  }

  /** Takes the threads that are busy now; none, once the executor has room again. */
  void update(List<Worker> workers, long now) {
    Map<ThreadState, Seen> before = threads;
    threads = new LinkedHashMap<>();
    for (Worker worker : workers) {
      ThreadState state = recording.threads.of(worker.thread());
      if (state != null) {
        Seen seen = before.getOrDefault(state, new Seen());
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
                    Comparator.comparing(Seen::isCurrent).thenComparingLong(seen -> seen.looked)))
            .limit(most)
            .map(Map.Entry::getKey)
            .toList();
    Map<ThreadState, CallStack> taken = stacks.of(due, Need.SAMPLE);
    threads.forEach(
        (thread, seen) -> {
          CallStack stack = taken.get(thread);
          if (stack != null) {
            // Where tasks are not counted, a thread that has moved may have taken another.
            boolean moved = seen.stack != null && seen.stack.fingerprint() != stack.fingerprint();
            seen.since = moved && seen.task < 0 ? now : seen.since;
            seen.stack = stack;
            seen.looked = now;
            lastLook = now;
          }
        });
  }

  private boolean isIdle(@Nullable CallStack stack) {
    return stack != null
        && Arrays.stream(stack.frames())
            .map(StackTraceElement::getClassName)
            .filter(name -> !executor.adapter.isBetween(name))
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
    Seen seen = threads.isEmpty() ? null : threads.get(recording.threads.of(worker.thread()));
    return seen != null && isIdle(seen.stack);
  }

  /** The threads that have been looked at stand for all. */
  Blame.Share[] shares() {
    Map<String, Long> parts = new HashMap<>();
    for (Seen seen : threads.values()) {
      boolean stale = !seen.isCurrent() && lastLook - seen.looked > STALE;
      StackTraceElement site = stale || isIdle(seen.stack) ? null : Where.own(null, seen.stack);
      if (site != null) {
        parts.merge(recording.places.function(site), 1L, Long::sum);
      }
    }
    return Blame.shares(parts.isEmpty() ? Map.of(StatsTable.OTHER, 1L) : parts);
  }

  List<Holder> holders(LockStats stats) {
    return threads.entrySet().stream()
        .filter(one -> !isIdle(one.getValue().stack))
        .map(one -> holder(one.getKey(), one.getValue(), stats))
        .toList();
  }

  private Holder holder(ThreadState thread, Seen seen, LockStats stats) {
    CallStack stack = seen.isCurrent() ? seen.stack : null;
    return new Holder(
        thread, thread.name(), null, executor, Kind.EXECUTOR, 1, seen.since, stats, null, stack);
  }
}
