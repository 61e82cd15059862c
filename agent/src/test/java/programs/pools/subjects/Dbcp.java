package programs.pools.subjects;

import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.dbcp2.BasicDataSource;
import programs.pools.Subject;

/** DBCP on H2. Its timeout is fixed when the pool starts. */
public final class Dbcp implements Subject {
  private final BasicDataSource pool = new BasicDataSource();

  public Dbcp() {
    pool.setUrl("jdbc:h2:mem:shop");
    pool.setMaxTotal(SIZE);
    pool.setPoolPreparedStatements(true);
  }

  @Override
  public Object borrow(long millis) throws SQLException {
    Connection connection = pool.getConnection();
    connection.prepareStatement("select 1").close();
    return connection;
  }

  @Override
  public void giveBack(Object borrowed) throws SQLException {
    ((Connection) borrowed).close();
    ((Connection) borrowed).close();
  }

  @Override
  public void evict(Object borrowed) {
    pool.invalidateConnection((Connection) borrowed);
  }

  @Override
  public boolean timesOut() {
    return false;
  }

  @Override
  public int inUse() {
    return pool.getNumActive();
  }
}
