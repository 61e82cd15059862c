package shop;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.holdup.junit.HoldupExtension;
import dev.holdup.junit.HoldupLockOrder;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HoldupExtension.class)
@SuppressWarnings("LockNotBeforeTry") // That is the fault.
class LocksTest {
  private final ReentrantLock lock = new ReentrantLock();

  @Test
  void staysLocked() {
    lock.lock(); // lock_leak in staysLocked
  }

  @Test
  void reentered() {
    lock.lock();
    try {
      forgetToUnlock();
    } finally {
      lock.unlock();
    }
  }

  private void forgetToUnlock() {
    lock.lock(); // lock_leak in reentered
  }

  @Test
  void reader() throws Exception {
    Lock read = new ReentrantReadWriteLock().readLock();
    for (int i = 0; i < 50_000; i++) {
      read.lock();
      read.unlock();
    }
    Work.start(
            () -> {
              read.lock(); // lock_leak in reader
            })
        .join();
  }

  @Test
  void stamp() {
    StampedLock stamped = new StampedLock();
    stamped.unlockRead(stamped.readLock());
    long stamp = stamped.writeLock(); // lock_leak in stamp
    assertTrue(stamped.validate(stamp));
  }

  @Test
  void notOwner() {
    assertThrows(IllegalMonitorStateException.class, lock::unlock); // unmatched_release in notOwner
  }

  @Test
  void idleConsumer() throws Exception {
    Condition work = lock.newCondition();
    CountDownLatch inside = new CountDownLatch(1);
    Work.start(
        () -> {
          lock.lock();
          try {
            inside.countDown();
            while (true) {
              work.await();
            }
          } finally {
            lock.unlock();
          }
        });
    inside.await();
  }

  @Test
  @HoldupLockOrder
  void opposite() throws Exception {
    takeBothWays();
  }

  @Test
  void oppositeUnasked() throws Exception {
    takeBothWays();
  }

  private static void takeBothWays() throws Exception {
    Object one = new Object();
    Object other = new Object();
    for (int i = 0; i < 2; i++) {
      Work.start(() -> nest(one, other)).join();
      Work.start(() -> nest(other, one)).join();
    }
  }

  private static void nest(Object outer, Object inner) {
    synchronized (outer) {
      synchronized (inner) { // lock_order in opposite
        Thread.onSpinWait();
      }
    }
  }
}
