package programs.pools.subjects;

import java.util.NoSuchElementException;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import programs.pools.Subject;

/** commons-pool2 with a limit for each key, which is all that one key can have. */
public final class KeyedPool implements Subject {
  private final GenericKeyedObjectPool<String, Object> pool =
      new GenericKeyedObjectPool<>(
          new BaseKeyedPooledObjectFactory<String, Object>() {
            @Override
            public Object create(String key) {
              return new Object();
            }

            @Override
            public PooledObject<Object> wrap(Object thing) {
              return new DefaultPooledObject<>(thing);
            }
          });

  public KeyedPool() {
    pool.setMaxTotalPerKey(SIZE);
    pool.setMaxTotal(3 * SIZE);
  }

  @Override
  public Object borrow(long millis) throws Exception {
    try {
      return pool.borrowObject("north", millis);
    } catch (NoSuchElementException timedOut) {
      return null;
    }
  }

  @Override
  public void giveBack(Object borrowed) {
    pool.returnObject("north", borrowed);
  }

  @Override
  public void evict(Object borrowed) throws Exception {
    pool.invalidateObject("north", borrowed);
  }

  @Override
  public int inUse() {
    return pool.getNumActive();
  }
}
