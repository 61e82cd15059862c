package programs.library;

import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Stands for a library that locks for itself, where a test says that it is not the application. */
@SuppressWarnings("LockNotBeforeTry")
public final class Store {
  private final ReentrantLock cursor = new ReentrantLock();

  public void open() {
    cursor.lock();
  }

  public void close() {
    cursor.unlock();
  }

  public synchronized void write(long millis) {
    Stage.sleep(millis);
  }
}
