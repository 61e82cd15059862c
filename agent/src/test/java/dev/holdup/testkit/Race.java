package dev.holdup.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;

/**
 * Runs work on several threads at once. Each has a fixed seed, so only their interleaving varies.
 */
public final class Race {
  public static final int THREADS = 4;

  /** One thread's part. Threads are numbered from zero. */
  public interface Work {
    void run(int thread, Random random) throws Exception;
  }

  private Race() {}

  /** Returns once all have ended, and throws if any of them did. */
  public static void run(Work work) throws Exception {
    run(work, Thread::yield);
  }

  /** The same, while the calling thread repeats {@code meanwhile}. */
  public static void run(Work work, Runnable meanwhile) throws Exception {
    CyclicBarrier start = new CyclicBarrier(THREADS + 1);
    List<FutureTask<Void>> parts = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int number = i;
      FutureTask<Void> part =
          new FutureTask<>(
              () -> {
                start.await();
                work.run(number, new Random(number));
                return null;
              });
      parts.add(part);
      Thread thread = new Thread(part, "racer-" + i);
      thread.setDaemon(true);
      thread.start();
    }
    start.await();
    while (!parts.stream().allMatch(FutureTask::isDone)) {
      meanwhile.run();
    }
    for (FutureTask<Void> part : parts) {
      part.get();
    }
  }
}
