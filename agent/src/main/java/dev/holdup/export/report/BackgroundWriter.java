package dev.holdup.export.report;

import dev.holdup.base.thread.AgentThreads;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs writes that may block, in order, on a thread that exists only while there is work. */
final class BackgroundWriter {
  private static final long PATIENCE_SECONDS = 2;

  private final ThreadPoolExecutor worker;

  BackgroundWriter(String role, int capacity) {
    worker =
        new ThreadPoolExecutor(
            1,
            1,
            5,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(capacity),
            work -> thread(role, work));
    worker.allowCoreThreadTimeOut(true);
  }

  /**
   * An OutOfMemoryError may end the thread, and the pool then replaces it. The error must not reach
   * the application's handler of uncaught exceptions.
   */
  private static Thread thread(String role, Runnable work) {
    Thread thread = AgentThreads.create(role, work);
    thread.setUncaughtExceptionHandler((ended, cause) -> {});
    return thread;
  }

  /** Returns at once: false if the queue is full or closed. */
  boolean offer(Runnable work) {
    try {
      worker.execute(work);
      return true;
    } catch (RejectedExecutionException full) {
      return false;
    }
  }

  /** Waits briefly for what is left, so that a full pipe or a hung disk cannot hold up an exit. */
  void close() {
    worker.shutdown();
    try {
      worker.awaitTermination(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    worker.shutdownNow();
  }
}
