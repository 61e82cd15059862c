package programs.pools.subjects;

import org.apache.tomcat.util.threads.LimitLatch;
import programs.pools.Subject;

/** Tomcat's limit on connections. */
public final class Connections implements Subject {
  private final LimitLatch pool = new LimitLatch(SIZE);

  @Override
  public Object borrow(long millis) throws InterruptedException {
    pool.countUpOrAwait();
    return pool;
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.countDown();
  }

  @Override
  public boolean timesOut() {
    return false;
  }

  @Override
  public int inUse() {
    return (int) pool.getCount();
  }
}
