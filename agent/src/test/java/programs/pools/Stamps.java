package programs.pools;

import static programs.Stage.check;
import static programs.Stage.reach;
import static programs.Stage.start;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.StampedLock;
import programs.Stage;

/** Uses stamped locks in every correct way, and then loses a stamp among hot readers. */
public final class Stamps {
  private static final StampedLock prices = new StampedLock();
  private static final StampedLock index = new StampedLock();
  private static final Lock view = new StampedLock().asWriteLock();

  private Stamps() {}

  public static void main(String[] arguments) throws Exception {
    long converted = prices.tryConvertToWriteLock(prices.readLock());
    check(
        prices.tryReadLock() == 0 && prices.tryWriteLock(0, TimeUnit.SECONDS) == 0,
        "it is refused");
    check(prices.tryReadLock(30, TimeUnit.MILLISECONDS) == 0, "it times out");
    Thread cancelled = start("cancelled", Stamps::giveUp);
    Stage.sleep(60);
    cancelled.interrupt();
    cancelled.join();
    // This thread waits for the stamp that it took itself, which is no deadlock.
    start(
        "finisher",
        () -> {
          Stage.sleep(300);
          prices.unlock(converted);
        });
    check(prices.tryConvertToOptimisticRead(prices.writeLock()) != 0, "it converts");
    for (int i = 0; i < 3; i++) {
      view.lock();
      try {
        start("refused", () -> check(!view.tryLock(), "it is held")).join();
      } finally {
        view.unlock();
      }
    }
    reach("correct");
    start("readers", Stamps::read);
    Stage.sleep(300);
    start("careless", Stamps::lose).join();
    start("writer", () -> index.unlockWrite(index.writeLock()));
    reach("lost");
  }

  private static void giveUp() {
    try {
      check(prices.writeLockInterruptibly() == 0, "it never gets in");
    } catch (InterruptedException expected) {
      // The thread ends here, and meets no further hook.
    }
  }

  private static void read() {
    for (int i = 1; ; i++) {
      index.unlockRead(index.readLock());
      if (i % 10_000 == 0) {
        Stage.sleep(1);
      }
    }
  }

  private static void lose() {
    check(index.readLock() != 0, "it reads");
  }
}
