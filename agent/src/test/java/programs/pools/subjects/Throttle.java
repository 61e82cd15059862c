package programs.pools.subjects;

import java.lang.reflect.Field;
import org.springframework.util.ConcurrencyThrottleSupport;
import programs.pools.Subject;

/** Spring's concurrency throttle. */
public final class Throttle implements Subject {
  @SuppressWarnings("serial")
  private static final class Gate extends ConcurrencyThrottleSupport {
    void borrow() {
      beforeAccess();
    }

    void leave() {
      afterAccess();
    }
  }

  private final Gate pool = new Gate();

  public Throttle() {
    pool.setConcurrencyLimit(SIZE);
  }

  @Override
  public Object borrow(long millis) {
    pool.borrow();
    return pool;
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.leave();
  }

  @Override
  public boolean timesOut() {
    return false;
  }

  @Override
  public int inUse() throws ReflectiveOperationException {
    Field count = ConcurrencyThrottleSupport.class.getDeclaredField("concurrencyCount");
    count.setAccessible(true);
    return count.getInt(pool);
  }
}
