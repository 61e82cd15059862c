package shop;

import dev.holdup.junit.HoldupExtension;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HoldupExtension.class)
class DeadlocksTest {
  private final CyclicBarrier both = new CyclicBarrier(2);

  @Test
  void joins() throws Exception {
    Object one = new Object();
    Object other = new Object();
    Work.start(() -> nest(one, other));
    Work.start(() -> nest(other, one)).join();
  }

  private void nest(Object outer, Object inner) throws Exception {
    synchronized (outer) {
      both.await();
      synchronized (inner) { // deadlock in joins
        Thread.onSpinWait();
      }
    }
  }

  @Test
  void leftBehind() throws Exception {
    ReentrantLock one = new ReentrantLock();
    ReentrantLock other = new ReentrantLock();
    Work.start(() -> chain(one, other));
    Work.start(() -> chain(other, one));
    while (!one.hasQueuedThreads() || !other.hasQueuedThreads()) {
      Thread.sleep(1);
    }
  }

  private void chain(Lock outer, Lock inner) throws Exception {
    outer.lock();
    try {
      both.await();
      inner.lock(); // deadlock in leftBehind
      try {
        Thread.onSpinWait();
      } finally {
        inner.unlock();
      }
    } finally {
      outer.unlock();
    }
  }

  @Test
  void firstCalls() throws Exception {
    Semaphore one = new Semaphore(1);
    Semaphore other = new Semaphore(1);
    Work.start(() -> takeBoth(one, other));
    takeBoth(other, one);
  }

  private void takeBoth(Semaphore outer, Semaphore inner) throws Exception {
    outer.acquire();
    try {
      both.await();
      inner.acquire(); // deadlock in firstCalls
      inner.release();
    } finally {
      outer.release();
    }
  }

  @Test
  void upgrade() throws Exception {
    ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    lock.readLock().lock();
    try {
      lock.writeLock().lockInterruptibly(); // deadlock in upgrade
    } finally {
      lock.readLock().unlock();
    }
  }
}
