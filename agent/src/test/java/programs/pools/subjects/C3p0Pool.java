package programs.pools.subjects;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import programs.pools.Subject;

/** c3p0 on H2. Its timeout is fixed when the pool starts. */
public final class C3p0Pool implements Subject {
  private final ComboPooledDataSource pool = JdbcLibrary.c3p0("orders", JdbcLibrary.SHOP, SIZE, 0);

  public C3p0Pool() {
    // Or else its own count would lag behind each return.
    pool.setForceSynchronousCheckins(true);
  }

  @Override
  public Object borrow(long millis) throws SQLException {
    return pool.getConnection();
  }

  @Override
  public void giveBack(Object borrowed) throws SQLException {
    ((Connection) borrowed).close();
    ((Connection) borrowed).close();
  }

  @Override
  public boolean timesOut() {
    return false;
  }

  @Override
  public int inUse() throws SQLException {
    return pool.getNumBusyConnectionsDefaultUser();
  }

  @Override
  public int limit() {
    return pool.getMaxPoolSize();
  }
}
