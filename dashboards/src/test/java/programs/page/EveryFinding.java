package programs.page;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** One finding of each type, of which the long hold then ends. */
public final class EveryFinding {
  private static final Semaphore LEAKY = new Semaphore(2);
  private static final Semaphore GROWING = new Semaphore(2);
  private static final ReentrantLock ABANDONED = new ReentrantLock();
  private static final ReentrantLock SLOW = new ReentrantLock();
  private static final Object FIRST = new Object();
  private static final Object SECOND = new Object();

  private EveryFinding() {}

  private static final class Account {}

  public static void main(String[] arguments) throws Exception {
    Stage.start("leaker", () -> use(false)).join();
    use(true);
    GROWING.acquire();
    GROWING.release();
    GROWING.release();
    Stage.start("forgetful", () -> ABANDONED.lock()).join();
    for (int i = 0; i < 3; i++) {
      Stage.start("forwards", EveryFinding::forwards).join();
      Stage.start("backwards", EveryFinding::backwards).join();
      Stage.sleep(600);
    }
    Account north = new Account();
    Account south = new Account();
    Stage.start("to-south", () -> transfer(north, south));
    Stage.start("to-north", () -> transfer(south, north));
    CountDownLatch done = new CountDownLatch(1);
    Stage.start("batch", () -> slowly(done::await));
    Stage.sleep(100);
    Stage.start("reader", () -> slowly(() -> {}));
    Stage.reach("faulty");
    done.countDown();
    Stage.reach("released");
  }

  private static void use(boolean properly) throws InterruptedException {
    LEAKY.acquire();
    if (properly) {
      LEAKY.release();
    }
  }

  private static void forwards() {
    synchronized (FIRST) {
      synchronized (SECOND) {
        Stage.sleep(1);
      }
    }
  }

  private static void backwards() {
    synchronized (SECOND) {
      synchronized (FIRST) {
        Stage.sleep(1);
      }
    }
  }

  private static void transfer(Account from, Account to) {
    synchronized (from) {
      Stage.sleep(300);
      synchronized (to) {
        Stage.sleep(1);
      }
    }
  }

  private static void slowly(Stage.Work work) throws Exception {
    SLOW.lock();
    try {
      work.run();
    } finally {
      SLOW.unlock();
    }
  }
}
