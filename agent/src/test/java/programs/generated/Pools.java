package programs.generated;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/** One program's executors. None starts a thread before it has a task. */
public final class Pools {
  /** A fixed pool with a queue. */
  public final Executor workers;

  /** One thread and no queue; while it is busy, the caller runs the task. */
  public final Executor callerRuns;

  /** A thread for each task. */
  public final Executor newThread;

  /** A single thread. */
  public final Executor loop;

  /** Runs a task on the thread of {@link #loop} after a hold, in the program's order. */
  public final Executor laterOnLoop;

  /** Runs a task on one of two other threads after a hold, in the program's order. */
  public final Executor later;

  private final AtomicInteger threads = new AtomicInteger();

  Pools(String name, int workerCount, Shelf.Order order, IntSupplier holdMillis) {
    ThreadFactory factory =
        task -> {
          Thread thread = new Thread(task, name + "-" + threads.incrementAndGet());
          thread.setDaemon(true);
          return thread;
        };
    workers = Executors.newFixedThreadPool(workerCount, factory);
    callerRuns =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            MILLISECONDS,
            new SynchronousQueue<>(),
            factory,
            new ThreadPoolExecutor.CallerRunsPolicy());
    newThread = task -> factory.newThread(task).start();
    ScheduledExecutorService single = Executors.newScheduledThreadPool(1, factory);
    loop = single;
    laterOnLoop = delayed(single, order, holdMillis);
    later = delayed(Executors.newScheduledThreadPool(2, factory), order, holdMillis);
  }

  // A task that fails leaves its permits out, which the ledger shows.
  @SuppressWarnings("FutureReturnValueIgnored")
  private static Executor delayed(
      ScheduledExecutorService timer, Shelf.Order order, IntSupplier holdMillis) {
    Shelf<Runnable> waiting = new Shelf<>(order);
    return task -> {
      waiting.add(task);
      timer.schedule(() -> waiting.next().run(), holdMillis.getAsInt(), MILLISECONDS);
    };
  }
}
