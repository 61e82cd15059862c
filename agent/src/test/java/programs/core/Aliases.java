package programs.core;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Makes the same mistakes with several locks, for a test that gives them one alias. */
@SuppressWarnings("LockNotBeforeTry")
public final class Aliases {
  private static final Semaphore MUTED = new Semaphore(1);
  private static final Semaphore PATIENT = new Semaphore(2);
  private static final Semaphore PLAIN = new Semaphore(4);
  private static final Semaphore SHOWN = new Semaphore(8);
  private static final Lock MUTED_LOCK = new ReentrantLock();
  private static final Lock PLAIN_LOCK = new ReentrantLock();

  private Aliases() {}

  public static void main(String[] arguments) throws InterruptedException {
    MUTED.acquire();
    PATIENT.acquire();
    PLAIN.acquire();
    Stage.check(SHOWN.availablePermits() == 8, "it is unused");
    Stage.start("first", () -> MUTED_LOCK.lock()).join();
    Stage.start("second", () -> PLAIN_LOCK.lock()).join();
    Stage.reach("leaked");
  }
}
