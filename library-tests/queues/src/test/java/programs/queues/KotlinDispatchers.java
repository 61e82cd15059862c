package programs.queues;

import static programs.Stage.reach;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.CoroutineDispatcher;
import kotlinx.coroutines.Dispatchers;
import kotlinx.coroutines.ExecutorCoroutineDispatcher;
import programs.Stage;

/** Runs a CPU-bound job, and then blocks both of Kotlin's dispatchers at once. */
public final class KotlinDispatchers {
  private static final CountDownLatch upstream = new CountDownLatch(1);
  private static final AtomicBoolean computing = new AtomicBoolean(true);

  private KotlinDispatchers() {}

  /** Expects two CPU permits and an IO limit of three. */
  public static void main(String[] arguments) throws InterruptedException {
    CoroutineDispatcher cpu = Dispatchers.getDefault();
    CoroutineDispatcher io = Dispatchers.getIO();
    CountDownLatch warm = new CountDownLatch(2);
    run(cpu, warm::countDown);
    run(io, warm::countDown);
    warm.await();
    reach("idle");

    CountDownLatch computed = new CountDownLatch(50);
    for (int i = 0; i < 50; i++) {
      run(cpu, () -> compute(computed));
    }
    reach("computing");
    computing.set(false);
    computed.await();
    reach("computed");

    CountDownLatch done = new CountDownLatch(7 + 5);
    CountDownLatch reading = new CountDownLatch(3);
    for (int i = 0; i < 3 + 4; i++) {
      run(io, () -> readFile(reading, done));
    }
    reading.await();
    CountDownLatch both = new CountDownLatch(2);
    CountDownLatch forked = new CountDownLatch(2);
    for (int i = 0; i < 2; i++) {
      run(cpu, () -> handleMessage(both, forked, done));
    }
    forked.await();
    for (int i = 0; i < 3; i++) {
      run(cpu, done::countDown);
    }
    reach("full", ((ExecutorCoroutineDispatcher) cpu).getExecutor());

    upstream.countDown();
    done.await();
    reach("drained");
  }

  private static void run(CoroutineDispatcher dispatcher, Stage.Work work) {
    dispatcher.dispatch(EmptyCoroutineContext.INSTANCE, Stage.task(work));
  }

  private static void readFile(CountDownLatch begun, CountDownLatch done)
      throws InterruptedException {
    begun.countDown();
    upstream.await();
    done.countDown();
  }

  /** Waits for a task that it has put into its own worker's queue, as {@code runBlocking} does. */
  private static void handleMessage(CountDownLatch both, CountDownLatch forked, CountDownLatch done)
      throws InterruptedException {
    both.countDown();
    both.await();
    run(Dispatchers.getDefault(), done::countDown);
    forked.countDown();
    upstream.await();
  }

  private static void compute(CountDownLatch done) {
    while (computing.get()) {
      Thread.onSpinWait();
    }
    done.countDown();
  }
}
