package programs.stalls;

import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Makes threads wait for one lock from several call paths, and says for how long. */
public final class CallPaths {
  private static final ReentrantLock LOCK = new ReentrantLock(true);

  private CallPaths() {}

  public static void main(String[] arguments) throws InterruptedException {
    Stage.start("import", () -> nightlyImport(900));
    Stage.sleep(100);
    Stage.together(3, CallPaths::checkout);
    Stage.together(4, CallPaths::search);
    Stage.reach("over");
    Stage.start("stuck", () -> nightlyImport(600_000));
    Stage.sleep(100);
    Stage.start("waiter", CallPaths::refund);
    Stage.reach("stuck");
  }

  private static void nightlyImport(long millis) {
    withLock(millis);
  }

  private static void checkout() {
    withLock(0);
  }

  private static void refund() {
    withLock(0);
  }

  private static void search() {
    for (int i = 0; i < 100; i++) {
      withLock(1);
    }
  }

  private static void withLock(long millis) {
    LOCK.lock();
    try {
      Stage.sleep(millis);
    } finally {
      LOCK.unlock();
    }
  }
}
