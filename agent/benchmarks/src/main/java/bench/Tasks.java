package bench;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** One thread that hands empty tasks to an executor's one, which keeps its queue in use. */
final class Tasks implements Workload {
  private static final int STEP = 1000;

  private final Executor executor =
      Executors.newFixedThreadPool(
          1,
          task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
          });

  @Override
  public int step() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(STEP);
    for (int i = 0; i < STEP; i++) {
      executor.execute(done::countDown);
    }
    done.await();
    return STEP;
  }
}
