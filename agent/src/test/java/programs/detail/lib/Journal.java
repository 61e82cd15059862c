package programs.detail.lib;

import java.util.concurrent.locks.ReentrantLock;

/** Stands for a library's class with a lock that it unlocks in a finally. */
public final class Journal {
  private final ReentrantLock lock = new ReentrantLock();

  public void write(Runnable work) {
    lock.lock();
    try {
      work.run();
    } finally {
      lock.unlock();
    }
  }
}
