package programs.pools.subjects;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import programs.pools.Subject;

/** A pool of buffers for the options to declare, with a semaphore inside. */
public final class HomeMade implements Subject {
  private final Semaphore permits = new Semaphore(SIZE);
  private final Queue<byte[]> free = new ConcurrentLinkedQueue<>();

  @Override
  public Object borrow(long millis) throws InterruptedException {
    return take(millis);
  }

  private byte[] take(long millis) throws InterruptedException {
    if (!permits.tryAcquire(millis, TimeUnit.MILLISECONDS)) {
      return null;
    }
    byte[] buffer = free.poll();
    return buffer != null ? buffer : new byte[64];
  }

  @Override
  public void giveBack(Object borrowed) {
    put("unused", (byte[]) borrowed);
  }

  @SuppressWarnings("UnusedVariable") // The agent must tell which argument is the buffer.
  private void put(String reason, byte[] buffer) {
    free.add(buffer);
    permits.release();
  }

  @Override
  public void evict(Object borrowed) {
    discard((byte[]) borrowed);
  }

  @SuppressWarnings("UnusedVariable") // The agent sees it.
  private void discard(byte[] buffer) {
    permits.release();
  }

  @Override
  public int inUse() {
    return SIZE - permits.availablePermits();
  }
}
