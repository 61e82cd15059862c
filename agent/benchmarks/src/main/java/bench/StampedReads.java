package bench;

import java.util.concurrent.locks.StampedLock;

/** One thread that takes and returns a read stamp. */
final class StampedReads implements Workload {
  private static final int STEP = 1000;

  private final StampedLock lock = new StampedLock();

  @Override
  public int step() {
    for (int i = 0; i < STEP; i++) {
      lock.unlockRead(lock.readLock());
    }
    return STEP;
  }
}
