package dev.holdup.follow;

import dev.holdup.adapters.VirtualThreads;
import dev.holdup.jdk.ThreadInternals;
import dev.holdup.model.Kind;
import dev.holdup.observe.AllThreads;
import dev.holdup.record.Recording;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.BiConsumer;

/** Finds the virtual threads that cannot run because every carrier has a thread pinned to it. */
final class Carriers {
  private static final String NAME = "virtual thread carriers";

  private final Recording recording;
  private final AllThreads threads;
  private final VirtualThreads virtual;

  Carriers(Recording recording, AllThreads threads, VirtualThreads virtual) {
    this.recording = recording;
    this.threads = threads;
    this.virtual = virtual;
  }

  void find(Census census, BiConsumer<Thread, Target> found) {
    if (!areAllStuck(census.carriers)) {
      return;
    }
    List<ThreadState> pinned = new ArrayList<>();
    List<Thread> ready = new ArrayList<>();
    threads.forEachVirtual(
        thread -> {
          if (virtual.isMounted(thread)) {
            Optional.ofNullable(recording.threads.of(thread)).ifPresent(pinned::add);
          } else if (ThreadInternals.state(thread) == Thread.State.RUNNABLE) {
            ready.add(thread);
          }
        });
    // The JVM can be told to list only some virtual threads.
    Tie tie = pinned.size() == census.carriers.size() ? Tie.FIRM : Tie.LOOSE;
    Target target =
        new Target(
            recording.stats.named(NAME, Kind.CARRIER),
            Reason.NO_CARRIER,
            pinned,
            tie,
            ready.size());
    // Only a thread that the agent has met can hold or wait for anything, so those come first.
    ready.sort(Comparator.comparing(thread -> recording.threads.peek(thread) == null));
    ready.forEach(thread -> found.accept(thread, target));
  }

  private boolean areAllStuck(List<Thread> carriers) {
    if (carriers.isEmpty()
        || !carriers.stream()
            .allMatch(
                one ->
                    virtual.carriesAny(one)
                        && ThreadInternals.state(one) != Thread.State.RUNNABLE)) {
      return false;
    }
    ForkJoinPool scheduler = ((ForkJoinWorkerThread) carriers.get(0)).getPool();
    return carriers.size() >= scheduler.getParallelism()
        && (scheduler.hasQueuedSubmissions() || scheduler.getQueuedTaskCount() > 0);
  }
}
