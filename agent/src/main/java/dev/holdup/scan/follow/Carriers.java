package dev.holdup.scan.follow;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.jdk.VirtualThreads;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.Reason;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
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

  private final ThreadTable states;
  private final StatsTable table;
  private final AllThreads threads;
  private final VirtualThreads virtual;

  Carriers(ThreadTable states, StatsTable table, AllThreads threads, VirtualThreads virtual) {
    this.states = states;
    this.table = table;
    this.threads = threads;
    this.virtual = virtual;
  }

  void find(PlatformThreads platform, BiConsumer<Thread, Resource> found) {
    if (!areAllStuck(platform.carriers)) {
      return;
    }
    List<ThreadState> pinned = new ArrayList<>();
    List<Thread> ready = new ArrayList<>();
    threads.forEachVirtual(
        thread -> {
          if (virtual.isMounted(thread)) {
            Optional.ofNullable(states.of(thread)).ifPresent(pinned::add);
          } else if (ThreadInternals.state(thread) == Thread.State.RUNNABLE) {
            ready.add(thread);
          }
        });
    // The JVM can be told to list only some virtual threads.
    Certainty certainty =
        pinned.size() == platform.carriers.size() ? Certainty.FIRM : Certainty.LOOSE;
    Resource target =
        Resource.behind(
            pinned, table.named(NAME, Kind.CARRIER), Reason.NO_CARRIER, certainty, ready.size());
    // Only a thread that the agent has met can hold or wait for anything, so those come first.
    ready.sort(Comparator.comparing(thread -> states.peek(thread) == null));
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
