package programs.pools.subjects;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import programs.pools.Subject;

/** HikariCP on H2. */
public final class HikariPool implements Subject {
  private final HikariDataSource pool = new HikariDataSource();

  public HikariPool() {
    pool.setJdbcUrl("jdbc:h2:mem:shop");
    pool.setPoolName("orders");
    pool.setMaximumPoolSize(SIZE);
  }

  @Override
  public Object borrow(long millis) throws SQLException {
    try {
      return pool.getHikariPoolMXBean() instanceof com.zaxxer.hikari.pool.HikariPool started
          ? started.getConnection(millis)
          : pool.getConnection();
    } catch (SQLTransientConnectionException timedOut) {
      return null;
    }
  }

  @Override
  public void giveBack(Object borrowed) throws SQLException {
    ((Connection) borrowed).close();
    ((Connection) borrowed).close();
  }

  @Override
  public void evict(Object borrowed) {
    pool.evictConnection((Connection) borrowed);
  }

  @Override
  public int inUse() {
    return pool.getHikariPoolMXBean().getActiveConnections();
  }
}
