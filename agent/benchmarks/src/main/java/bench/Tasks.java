package bench;

import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;

/** One thread that hands empty tasks to an executor's one, which keeps its queue in use. */
final class Tasks implements Workload {
  private static final int STEP = 1000;

  private final Executor executor;

  private Tasks(Executor executor) {
    this.executor = executor;
  }

  static Tasks threadPool() {
    return new Tasks(
        Executors.newFixedThreadPool(
            1,
            task -> {
              Thread thread = new Thread(task);
              thread.setDaemon(true);
              return thread;
            }));
  }

  static Tasks forkJoinPool() {
    return new Tasks(new ForkJoinPool(1));
  }

  static Tasks eventLoop() {
    return new Tasks(new NioEventLoopGroup(1, new DefaultThreadFactory("loop", true)));
  }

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
