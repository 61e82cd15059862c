package programs.stalls;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** On Java 21, two virtual threads wait inside monitors for a third that then has no carrier. */
@SuppressWarnings("LockNotBeforeTry")
public final class Pinned {
  private static final ReentrantLock LOG = new ReentrantLock();

  private Pinned() {}

  public static void main(String[] arguments) throws Exception {
    CountDownLatch written = new CountDownLatch(1);
    Stage.startVirtual(
        () -> {
          LOG.lock();
          written.await();
        });
    Stage.sleep(300);
    Stage.startVirtual(new Pinned()::renew);
    Stage.startVirtual(new Pinned()::renew);
    Stage.sleep(300);
    written.countDown();
    Stage.reach("pinned");
  }

  private synchronized void renew() {
    LOG.lock();
    LOG.unlock();
  }
}
