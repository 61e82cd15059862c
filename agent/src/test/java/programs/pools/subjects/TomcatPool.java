package programs.pools.subjects;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.tomcat.jdbc.pool.PoolExhaustedException;
import programs.pools.Subject;

/** Tomcat's JDBC pool on H2. */
public final class TomcatPool implements Subject {
  private final org.apache.tomcat.jdbc.pool.DataSource pool =
      JdbcLibrary.tomcat("orders", JdbcLibrary.SHOP, SIZE, 0);

  @Override
  public Object borrow(long millis) throws SQLException {
    pool.setMaxWait((int) millis);
    try {
      return pool.getConnection();
    } catch (PoolExhaustedException timedOut) {
      return null;
    }
  }

  @Override
  public void giveBack(Object borrowed) throws SQLException {
    ((Connection) borrowed).close();
    ((Connection) borrowed).close();
  }

  @Override
  public void evict(Object borrowed) throws SQLException {
    pool.purgeOnReturn();
    giveBack(borrowed);
  }

  @Override
  public int inUse() {
    return pool.getActive();
  }

  @Override
  public int limit() {
    return pool.getMaxActive();
  }
}
