package programs.pools.subjects;

import com.alibaba.druid.pool.DruidDataSource;
import com.alibaba.druid.pool.DruidPooledConnection;
import com.alibaba.druid.pool.GetConnectionTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import programs.pools.Subject;

/** Druid on H2, with the filter for statistics that most applications turn on. */
public final class DruidPool implements Subject {
  private final DruidDataSource pool = JdbcLibrary.druid("orders", JdbcLibrary.SHOP, SIZE, 0);

  public DruidPool() throws SQLException {
    pool.setFilters("stat");
  }

  @Override
  public Object borrow(long millis) throws SQLException {
    try {
      return pool.getConnection(millis);
    } catch (GetConnectionTimeoutException timedOut) {
      return null;
    }
  }

  @Override
  public void giveBack(Object borrowed) throws SQLException {
    ((Connection) borrowed).close();
    ((Connection) borrowed).close();
  }

  @Override
  public void evict(Object borrowed) throws ReflectiveOperationException {
    // Its return type differs between the versions.
    DruidDataSource.class
        .getMethod("discardConnection", Connection.class)
        .invoke(pool, ((DruidPooledConnection) borrowed).getConnection());
  }

  @Override
  public int inUse() {
    return pool.getActiveCount();
  }

  @Override
  public int limit() {
    return pool.getMaxActive();
  }
}
