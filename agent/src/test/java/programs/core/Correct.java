package programs.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Correct code that simple detectors blame, running for several leak periods. */
@SuppressWarnings({"LockNotBeforeTry", "FutureReturnValueIgnored"})
public final class Correct {
  private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
  private final ScheduledExecutorService pool = Executors.newScheduledThreadPool(3);
  private final Semaphore signal = new Semaphore(0);
  private final Semaphore onLoop = new Semaphore(8);
  private final Semaphore onPool = new Semaphore(8);
  private final Semaphore tokens = new Semaphore(4);
  private final Semaphore bytes = new Semaphore(Integer.MAX_VALUE);
  private final Semaphore byOption = new Semaphore(2);
  private final Semaphore mutex = new Semaphore(1);
  private final Elastic elastic = new Elastic();
  private final Semaphore filled;
  private final ReentrantLock framework = new ReentrantLock();
  private final Object gate = new Object();
  private final Object[] pairs = {new Object(), new Object(), new Object(), new Object()};

  private Correct() {
    filled = new Semaphore(0);
    for (int i = 0; i < 3; i++) {
      filled.release();
    }
  }

  @SuppressWarnings("serial")
  private static final class Elastic extends Semaphore {
    Elastic() {
      super(2);
    }

    void widen(int by) {
      release(by);
    }

    void narrow(int by) {
      reducePermits(by);
    }
  }

  public static void main(String[] args) throws Exception {
    Correct correct = new Correct();
    correct.permits();
    correct.locks();
    sleep(7000);
    reach("played");
  }

  private void permits() throws InterruptedException {
    signal.release(3);
    start("consumer", () -> signal.acquire(4));
    loop.scheduleWithFixedDelay(() -> send(onLoop, loop), 0, 10, MILLISECONDS);
    pool.scheduleWithFixedDelay(() -> send(onPool, pool), 0, 5, MILLISECONDS);
    pool.scheduleWithFixedDelay(tokens::tryAcquire, 0, 7, MILLISECONDS);
    pool.scheduleWithFixedDelay(this::refill, 0, 90, MILLISECONDS);
    bytes.acquire(Integer.MAX_VALUE - 1);
    bytes.release(1 << 30);
    bytes.release((1 << 30) - 2);
    elastic.widen(5);
    elastic.narrow(3);
    raise();
  }

  private static void send(Semaphore window, ScheduledExecutorService replies) {
    if (window.tryAcquire()) {
      replies.schedule(
          () -> window.release(), 30 + ThreadLocalRandom.current().nextInt(40), MILLISECONDS);
    }
  }

  private void refill() {
    tokens.drainPermits();
    tokens.release(4);
  }

  private void raise() {
    byOption.release(3);
  }

  private void locks() throws InterruptedException {
    start(
        "framework",
        () -> {
          framework.lock();
          new CountDownLatch(1).await();
        });
    for (int outer = 0; outer < 4; outer++) {
      int one = outer % 2;
      start("gated-" + one, () -> underHotGate(() -> lockBoth(pairs[one], pairs[1 - one]))).join();
      start("guarded-" + one, () -> underMutex(() -> lockBoth(pairs[2 + one], pairs[3 - one])))
          .join();
    }
  }

  private void underHotGate(Stage.Work work) throws Exception {
    for (int i = 0; i <= 200_000; i++) {
      synchronized (gate) {
        if (i == 200_000) {
          work.run();
        }
      }
    }
  }

  private void underMutex(Stage.Work work) throws Exception {
    mutex.acquire();
    try {
      work.run();
    } finally {
      mutex.release();
    }
  }

  private static void lockBoth(Object outer, Object inner) {
    synchronized (outer) {
      synchronized (inner) {
        Thread.onSpinWait();
      }
    }
  }
}
