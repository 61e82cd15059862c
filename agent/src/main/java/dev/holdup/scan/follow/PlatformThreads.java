package dev.holdup.scan.follow;

import dev.holdup.base.jdk.SyncInternals;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.thread.AgentThreads;
import dev.holdup.hooks.Hooks;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One walk through the platform threads, for the waits that no lock leads to. */
final class PlatformThreads {
  final List<Thread> running = new ArrayList<>();
  final List<Thread> carriers = new ArrayList<>();

  /** Those that may be joined: a join is a wait on the thread's monitor, which inflates that. */
  final List<Thread> joined = new ArrayList<>();

  /** Those that are parked on a future. What a {@code CompletableFuture} parks on is a task too. */
  final List<Thread> awaiting = new ArrayList<>();

  /** Those of every {@code ForkJoinPool}, apart from the carriers. */
  final List<ForkJoinWorkerThread> workers = new ArrayList<>();

  private final List<Thread> all = new ArrayList<>();

  PlatformThreads(AllThreads threads) {
    threads.forEachPlatform(this::add);
  }

  private void add(Thread thread) {
    all.add(thread);
    if (ThreadTable.isCarrier(thread)) {
      carriers.add(thread);
    } else if (!AgentThreads.owns(thread)) {
      Object blocker = LockSupport.getBlocker(thread);
      if (blocker instanceof FutureTask || blocker instanceof ForkJoinTask) {
        awaiting.add(thread);
      } else if (blocker == null && ThreadInternals.state(thread) == Thread.State.RUNNABLE) {
        running.add(thread);
      }
      if (thread instanceof ForkJoinWorkerThread worker) {
        workers.add(worker);
      }
      if (SyncInternals.isInflated(thread)) {
        joined.add(thread);
      }
    }
  }

  int size() {
    return all.size();
  }

  @Nullable Thread platform(long id) {
    return all.stream().filter(thread -> Hooks.id(thread) == id).findFirst().orElse(null);
  }
}
