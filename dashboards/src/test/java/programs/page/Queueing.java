package programs.page;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import programs.Stage;

/** Callers queue for a bulkhead whose holder is stuck, until the test lets it go on. */
public final class Queueing {
  private static final Semaphore BULKHEAD = new Semaphore(1);

  private Queueing() {}

  public static void main(String[] arguments) throws Exception {
    CountDownLatch held = new CountDownLatch(1);
    CountDownLatch done = new CountDownLatch(1);
    Stage.start("batch", () -> hold(held, done));
    held.await();
    for (int i = 0; i < 20; i++) {
      Stage.start("http-" + i, Queueing::serve);
    }
    Stage.reach("queued");
    done.countDown();
    Stage.reach("drained");
  }

  private static void hold(CountDownLatch held, CountDownLatch done) throws InterruptedException {
    BULKHEAD.acquire();
    try {
      held.countDown();
      done.await();
    } finally {
      BULKHEAD.release();
    }
  }

  private static void serve() throws InterruptedException {
    BULKHEAD.acquire();
    BULKHEAD.release();
  }
}
