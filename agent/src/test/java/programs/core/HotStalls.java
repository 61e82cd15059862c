package programs.core;

import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import programs.Stage;

/** Locks that are far too hot to record, whose last holder then stays inside. */
@SuppressWarnings("LockNotBeforeTry")
public final class HotStalls {
  public static final int ROUNDS = 1_000_000;

  private static final Lock WAITED = new ReentrantLock();
  private static final Lock REFUSED = new ReentrantLock();
  private static final Lock SPLIT = new ReentrantLock();
  private static final ReentrantReadWriteLock TABLE = new ReentrantReadWriteLock();
  private static final Lock FIRST = new ReentrantLock();
  private static final Lock SECOND = new ReentrantLock();
  private static final CountDownLatch STALLED = new CountDownLatch(4);
  private static final CountDownLatch OVER = new CountDownLatch(1);

  private interface Round {
    void run(boolean last) throws InterruptedException;
  }

  private HotStalls() {}

  public static void main(String[] args) throws Exception {
    for (int turn = 0; turn < 3; turn++) {
      repeat(last -> forwards()).join();
      repeat(last -> backwards()).join();
    }
    List<Thread> all = new ArrayList<>();
    all.add(repeat(HotStalls::underWaited));
    all.add(repeat(HotStalls::underRefused));
    all.add(repeat(HotStalls::read));
    all.add(repeat(HotStalls::split));
    STALLED.await();
    for (Lock lock : List.of(WAITED, SPLIT, TABLE.writeLock())) {
      start("waiter", () -> visit(lock));
    }
    Stage.check(!REFUSED.tryLock(), "it is held");
    reach("stalled");
    sleep(100);
    OVER.countDown();
    for (Thread holder : all) {
      holder.join();
    }
    reach("over");
  }

  private static Thread repeat(Round round) {
    return start(
        "holder",
        () -> {
          for (int i = 1; i <= ROUNDS; i++) {
            round.run(i == ROUNDS);
          }
        });
  }

  private static void stall(boolean now) throws InterruptedException {
    if (now) {
      STALLED.countDown();
      OVER.await();
    }
  }

  /** Through each field, so that a waiter knows the lock by the same name as its holder. */
  private static void visit(Lock lock) {
    if (lock.equals(WAITED)) {
      WAITED.lock();
    } else if (lock.equals(SPLIT)) {
      SPLIT.lock();
    } else {
      TABLE.writeLock().lock();
    }
    lock.unlock();
  }

  private static void underWaited(boolean last) throws InterruptedException {
    WAITED.lock();
    stall(last);
    WAITED.unlock();
  }

  private static void underRefused(boolean last) throws InterruptedException {
    REFUSED.lock();
    stall(last);
    REFUSED.unlock();
  }

  private static void read(boolean last) throws InterruptedException {
    TABLE.readLock().lock();
    stall(last);
    TABLE.readLock().unlock();
  }

  private static void split(boolean last) throws InterruptedException {
    begin();
    stall(last);
    SPLIT.unlock();
  }

  private static void begin() {
    SPLIT.lock();
  }

  private static void forwards() {
    FIRST.lock();
    SECOND.lock();
    SECOND.unlock();
    FIRST.unlock();
  }

  private static void backwards() {
    SECOND.lock();
    FIRST.lock();
    FIRST.unlock();
    SECOND.unlock();
  }
}
