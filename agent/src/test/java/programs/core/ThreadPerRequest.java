package programs.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import programs.Stage;

/** Gives each request a virtual thread, and so many that their bulkhead is hot. */
public final class ThreadPerRequest {
  private static final int WAVE = 2000;
  private static final Semaphore BULKHEAD = new Semaphore(40);
  private static final LongAdder TAKEN = new LongAdder();
  private static final CountDownLatch ANSWER = new CountDownLatch(1);

  private ThreadPerRequest() {}

  public static void main(String[] arguments) throws Exception {
    waves(40);
    Thread stuck = Stage.startVirtual(() -> call(ANSWER::await));
    stuck.setName("stuck");
    waves(5);
    Stage.reach("holding", TAKEN.sum());
    ANSWER.countDown();
    stuck.join();

    waves(10);
    Stage.startVirtual(ThreadPerRequest::failing).join();
    waves(5);
    Stage.reach("leaked", TAKEN.sum());
  }

  private static void waves(int count) throws Exception {
    for (int wave = 0; wave < count; wave++) {
      List<Thread> threads = new ArrayList<>();
      for (int i = 0; i < WAVE; i++) {
        int kind = i;
        threads.add(Stage.startVirtual(() -> request(kind)));
      }
      for (Thread thread : threads) {
        thread.join();
      }
    }
  }

  /** Most are brief. Others outlast a tick, change their carrier, nest or come twice. */
  private static void request(int kind) throws Exception {
    if (kind % 500 == 0) {
      call(() -> Thread.sleep(30));
    } else if (kind % 400 == 1) {
      call(() -> call(() -> {}));
    } else if (kind % 100 == 2) {
      call(Thread::yield);
    } else if (kind % 10 == 3) {
      twice();
    } else {
      call(() -> {});
    }
  }

  private static void call(Stage.Work work) throws Exception {
    BULKHEAD.acquire();
    try {
      TAKEN.increment();
      work.run();
    } finally {
      BULKHEAD.release();
    }
  }

  private static void twice() {
    for (int attempt = 0; attempt < 2; attempt++) {
      if (BULKHEAD.tryAcquire()) {
        TAKEN.increment();
        BULKHEAD.release();
      }
    }
  }

  private static void failing() throws InterruptedException {
    try {
      leak();
    } catch (NumberFormatException expected) {
      // The permit is lost.
    }
  }

  private static void leak() throws InterruptedException {
    BULKHEAD.acquire();
    TAKEN.increment();
    TAKEN.add(Long.parseLong("none"));
    BULKHEAD.release();
  }
}
