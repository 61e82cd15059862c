package programs.pools.subjects;

import java.util.NoSuchElementException;
import org.apache.commons.pool2.impl.GenericObjectPool;
import programs.pools.Subject;

/** commons-pool2. */
public final class ObjectPool implements Subject {
  private final GenericObjectPool<Object> pool = new GenericObjectPool<>(new Things());

  public ObjectPool() {
    pool.setMaxTotal(SIZE);
  }

  @Override
  public Object borrow(long millis) throws Exception {
    try {
      return pool.borrowObject(millis);
    } catch (NoSuchElementException timedOut) {
      return null;
    }
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.returnObject(borrowed);
  }

  @Override
  public void evict(Object borrowed) throws Exception {
    pool.invalidateObject(borrowed);
  }

  @Override
  public int inUse() {
    return pool.getNumActive();
  }
}
