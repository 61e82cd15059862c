package programs.pools.subjects;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import programs.pools.Subject;

/** Agroal on H2, without Quarkus and so without a name. */
public final class AgroalPool implements Subject {
  private final AgroalDataSource pool;

  public AgroalPool() throws SQLException {
    AgroalDataSourceConfigurationSupplier settings = JdbcLibrary.agroal(JdbcLibrary.SHOP, SIZE, 0);
    pool = AgroalDataSource.from(settings.metricsEnabled());
  }

  @Override
  public Object borrow(long millis) throws SQLException {
    settings().setAcquisitionTimeout(Duration.ofMillis(millis));
    try {
      return pool.getConnection();
    } catch (SQLException e) {
      if (e.getMessage().contains("timeout")) {
        return null;
      }
      throw e;
    }
  }

  @Override
  public void giveBack(Object borrowed) throws SQLException {
    ((Connection) borrowed).close();
    ((Connection) borrowed).close();
  }

  private AgroalConnectionPoolConfiguration settings() {
    return pool.getConfiguration().connectionPoolConfiguration();
  }

  @Override
  public int inUse() {
    return (int) pool.getMetrics().activeCount();
  }

  @Override
  public int limit() {
    return settings().maxSize();
  }
}
