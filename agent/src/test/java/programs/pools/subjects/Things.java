package programs.pools.subjects;

import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;

/** Makes what a commons-pool2 pool lends. */
public final class Things extends BasePooledObjectFactory<Object> {
  @Override
  public Object create() {
    return new Object();
  }

  @Override
  public PooledObject<Object> wrap(Object thing) {
    return new DefaultPooledObject<>(thing);
  }
}
