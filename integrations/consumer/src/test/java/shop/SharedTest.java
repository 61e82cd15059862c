package shop;

import dev.holdup.junit.HoldupExtension;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** All of these use one semaphore, one executor and one event loop, also at the same time. */
@ExtendWith(HoldupExtension.class)
class SharedTest {
  private static final Semaphore SHARED = new Semaphore(100);
  private static final Semaphore LOOPED = new Semaphore(100);
  private static final ExecutorService EXECUTOR = Executors.newFixedThreadPool(4);

  private static final BlockingQueue<Runnable> EVENTS = new LinkedBlockingQueue<>();
  private static Thread loop;

  @BeforeAll
  static void hold() throws Exception {
    SHARED.acquire();
  }

  @AfterAll
  static void letGo() {
    SHARED.release();
    EXECUTOR.shutdown();
  }

  /** The first test that needs the loop starts it. */
  private static synchronized void post(Work.Step event) {
    if (loop == null) {
      loop =
          Work.start(
              () -> {
                while (true) {
                  EVENTS.take().run();
                }
              });
    }
    EVENTS.add(Work.unchecked(event));
  }

  @Test
  void inTask() throws Exception {
    EXECUTOR
        .submit(
            () -> {
              SHARED.acquireUninterruptibly(); // permit_leak in inTask
            })
        .get();
  }

  @Test
  void beside() throws Exception {
    SHARED.acquire(); // permit_leak in beside
  }

  @RepeatedTest(4)
  void holdsLong() throws Exception {
    SHARED.acquire();
    try {
      Thread.sleep(300);
    } finally {
      SHARED.release();
    }
  }

  @RepeatedTest(4)
  void handsOn() throws Exception {
    SHARED.acquire();
    EXECUTOR.execute(Work.soon(SHARED::release));
  }

  @RepeatedTest(4)
  void throughTheLoop() throws Exception {
    LOOPED.acquire();
    post(LOOPED::release);
    CountDownLatch taken = new CountDownLatch(1);
    post(
        () -> {
          LOOPED.acquire();
          taken.countDown();
        });
    taken.await();
    Thread.sleep(50);
    LOOPED.release();
  }
}
