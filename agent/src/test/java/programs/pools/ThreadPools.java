package programs.pools;

import static programs.Stage.reach;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import programs.Stage;

/** Runs tasks on an executor of four threads and six places in its queue, and then overfills it. */
public final class ThreadPools {
  private static final int THREADS = 4;
  private static final int QUEUE = 6;
  private static final AtomicInteger begun = new AtomicInteger();
  private static final CountDownLatch upstream = new CountDownLatch(1);

  /** An executor and its own figures. */
  private record Pool(Executor executor, IntSupplier busy, IntSupplier queued) {}

  private ThreadPools() {}

  public static void main(String[] arguments) {
    Stage.task(() -> run(arguments[0])).run();
  }

  private static void run(String kind) throws Exception {
    Pool pool =
        switch (kind) {
          case "tomcat" -> Tomcat.pool();
          case "jetty" -> Jetty.pool();
          case "jetty with connectors" -> Jetty.withConnectors();
          case "scheduled" -> scheduled();
          default -> bounded();
        };
    for (int i = 0; i < 20; i++) {
      CountDownLatch done = new CountDownLatch(1);
      pool.executor.execute(done::countDown);
      done.await();
      while (pool.busy.getAsInt() > 0) {
        Stage.sleep(1);
      }
    }
    reach("idle");
    CountDownLatch done = new CountDownLatch(THREADS + QUEUE);
    for (int i = 0; i < THREADS + QUEUE; i++) {
      pool.executor.execute(Stage.task(() -> fetchRates(done)));
      while (begun.get() < Math.min(i + 1, THREADS)) {
        Stage.sleep(1);
      }
    }
    int rejected = 0;
    for (int i = 0; i < 2 && !kind.equals("scheduled"); i++) {
      try {
        pool.executor.execute(() -> {});
      } catch (RejectedExecutionException full) {
        rejected++;
      }
    }
    reach("full", pool.busy.getAsInt() + " " + pool.queued.getAsInt() + " " + rejected);
    upstream.countDown();
    done.await();
    reach("drained");
  }

  private static void fetchRates(CountDownLatch done) throws InterruptedException {
    begun.incrementAndGet();
    upstream.await();
    done.countDown();
  }

  private static Pool bounded() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS, THREADS, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(QUEUE));
    return new Pool(pool, pool::getActiveCount, () -> pool.getQueue().size());
  }

  /** A task that is not due is no waiter. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static Pool scheduled() {
    ScheduledThreadPoolExecutor pool =
        (ScheduledThreadPoolExecutor) Executors.newScheduledThreadPool(THREADS);
    pool.schedule(() -> {}, 1, TimeUnit.HOURS);
    return new Pool(pool, pool::getActiveCount, () -> pool.getQueue().size() - 1);
  }

  private static final class Tomcat {
    static Pool pool() {
      TaskQueue queue = new TaskQueue(QUEUE);
      org.apache.tomcat.util.threads.ThreadPoolExecutor pool =
          new org.apache.tomcat.util.threads.ThreadPoolExecutor(
              THREADS,
              THREADS,
              1,
              TimeUnit.MINUTES,
              queue,
              new TaskThreadFactory("http-nio-8080-exec-", true, Thread.NORM_PRIORITY));
      queue.setParent(pool);
      // Not a method reference, which would name the superclass that only old versions have.
      return new Pool(pool, () -> pool.getActiveCount(), queue::size);
    }
  }

  private static final class Jetty {
    static Pool pool() throws Exception {
      QueuedThreadPool pool =
          new QueuedThreadPool(THREADS, THREADS, 60_000, new BlockingArrayQueue<>(QUEUE));
      pool.start();
      return new Pool(pool, pool::getBusyThreads, pool::getQueueSize);
    }

    /** Leases threads for good, as acceptors and selectors do. The oldest Jetty has no such API. */
    static Pool withConnectors() throws Exception {
      int leased = 3;
      QueuedThreadPool pool =
          new QueuedThreadPool(
              THREADS + leased, THREADS + leased, 60_000, new BlockingArrayQueue<>(QUEUE));
      pool.start();
      Class.forName("org.eclipse.jetty.util.thread.ThreadPoolBudget")
          .getMethod("leaseFrom", Executor.class, Object.class, int.class)
          .invoke(null, pool, "connector", leased);
      // Parked in Jetty's own code, as they are.
      BlockingArrayQueue<Object> sockets = new BlockingArrayQueue<>();
      for (int i = 0; i < leased; i++) {
        pool.execute(Stage.task(sockets::take));
      }
      while (pool.getBusyThreads() < leased) {
        Stage.sleep(1);
      }
      return new Pool(pool, () -> pool.getBusyThreads() - leased, pool::getQueueSize);
    }
  }
}
