package bench;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** One thread that borrows and returns at once, with no work between. */
final class Borrows {
  private static final int STEP = 100;

  private Borrows() {}

  static final class Hikari implements Workload {
    private final HikariDataSource pool = new HikariDataSource();

    /** Real code passes its connection on, so the JIT must not do away with the proxy's locking. */
    private final Connection[] last = new Connection[STEP];

    Hikari() {
      pool.setJdbcUrl("jdbc:h2:mem:bench");
    }

    @Override
    public int step() throws SQLException {
      for (int i = 0; i < STEP; i++) {
        Connection connection = pool.getConnection();
        last[i] = connection;
        connection.close();
      }
      return STEP;
    }
  }

  static final class Commons implements Workload {
    private final GenericObjectPool<Object> pool =
        new GenericObjectPool<>(
            new BasePooledObjectFactory<>() {
              @Override
              public Object create() {
                return new Object();
              }

              @Override
              public PooledObject<Object> wrap(Object thing) {
                return new DefaultPooledObject<>(thing);
              }
            });

    @Override
    public int step() throws Exception {
      for (int i = 0; i < STEP; i++) {
        pool.returnObject(pool.borrowObject());
      }
      return STEP;
    }
  }
}
