package dev.holdup.base.thread;

import org.jspecify.annotations.Nullable;

/** Work that runs on a thread of its own, mostly to speed up the agent's start. */
public final class BackgroundTask implements Runnable {
  private final Thread thread = AgentThreads.create("start", this);
  private final Runnable work;
  private volatile @Nullable Throwable failure;

  private BackgroundTask(Runnable work) {
    this.work = work;
  }

  public static BackgroundTask start(Runnable work) {
    BackgroundTask task = new BackgroundTask(work);
    task.thread.start();
    return task;
  }

  @Override
  public void run() {
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      failure = e;
    }
  }

  /** Waits for its end, interrupted or not, and throws what it threw. */
  public void finish() {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }
}
