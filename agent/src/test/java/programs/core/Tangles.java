package programs.core;

import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Deadlocks and a long hold that each call for another remedy, in threads with huge names. */
@SuppressWarnings("LockNotBeforeTry")
public final class Tangles {
  private static final ReentrantReadWriteLock UPGRADED = new ReentrantReadWriteLock();
  private static final ReentrantReadWriteLock CATALOG = new ReentrantReadWriteLock();
  private static final ReentrantLock INDEX = new ReentrantLock();
  private static final Object SLOW = new Object();

  private Tangles() {}

  public static void main(String[] args) throws Exception {
    start(
        "upgrader",
        () -> {
          UPGRADED.readLock().lock();
          UPGRADED.writeLock().lock();
        });
    readerBehindWriter();
    for (int pair = 0; pair < 3; pair++) {
      Tangles one = new Tangles();
      Tangles other = new Tangles();
      CyclicBarrier both = new CyclicBarrier(2);
      start("from", () -> one.transfer(other, both));
      start("to", () -> other.transfer(one, both));
    }
    String huge = "x".repeat(1 << 20);
    for (int i = 0; i < 200; i++) {
      start(huge, Tangles::slow);
    }
    reach("tangled");
  }

  private static void readerBehindWriter() throws InterruptedException {
    CountDownLatch holding = new CountDownLatch(2);
    start(
        "browser",
        () -> {
          CATALOG.readLock().lock();
          holding.countDown();
          holding.await();
          INDEX.lock();
        });
    start(
        "indexer",
        () -> {
          INDEX.lock();
          holding.countDown();
          while (!CATALOG.hasQueuedThreads()) {
            sleep(10);
          }
          sleep(50);
          CATALOG.readLock().lock();
        });
    holding.await();
    start("editor", () -> CATALOG.writeLock().lock());
  }

  private synchronized void transfer(Tangles to, CyclicBarrier both) throws Exception {
    both.await();
    to.credit();
  }

  private synchronized void credit() {}

  private static void slow() {
    synchronized (SLOW) {
      sleep(600_000);
    }
  }
}
