package programs.core;

import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;

/** Faults that happen once in a million calls, where almost nothing is sampled. */
@SuppressWarnings("LockNotBeforeTry")
public final class HotFaults {
  public static final int CALLS = 2_000_000;

  private static final Semaphore LEAKING = new Semaphore(9);
  private static final Semaphore GROWING = new Semaphore(9);
  private static final ReentrantLock LOCK = new ReentrantLock();

  private HotFaults() {}

  public static void main(String[] args) throws Exception {
    start(
        "server",
        () -> {
          for (int call = 1; call <= CALLS; call++) {
            try {
              serve(LEAKING, call % 900_000 == 0);
            } catch (IllegalStateException expected) {
              // The permit is gone.
            }
          }
          sleep(Long.MAX_VALUE);
        });
    for (int call = 1; call <= CALLS; call++) {
      serve(GROWING, false);
      if (call % 900_000 == 0) {
        onceMore();
      }
    }
    start("quitter", HotFaults::quitHolding).join();
    reach("done");
  }

  private static void serve(Semaphore permits, boolean fails) {
    permits.acquireUninterruptibly();
    if (fails) {
      throw new IllegalStateException();
    }
    permits.release();
  }

  private static void onceMore() {
    GROWING.release();
  }

  private static void quitHolding() {
    for (int call = 1; call <= CALLS; call++) {
      LOCK.lock();
      if (call < CALLS) {
        LOCK.unlock();
      }
    }
  }
}
