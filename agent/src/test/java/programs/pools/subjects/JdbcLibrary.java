package programs.pools.subjects;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.quarkus.agroal.runtime.AgroalEventLoggingListener;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.apache.tomcat.jdbc.pool.PoolProperties;

/** Opens each library's pool on H2, with validation on. A timeout of zero is none. */
public enum JdbcLibrary {
  TOMCAT,
  AGROAL,
  DRUID,
  C3P0;

  public static final String SHOP = "jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1";
  private static final String QUERY = "select 1";

  public DataSource open(String name, String url, int size, int timeout) throws SQLException {
    return switch (this) {
      case TOMCAT -> tomcat(name, url, size, timeout);
      case AGROAL ->
          AgroalDataSource.from(agroal(url, size, timeout), new AgroalEventLoggingListener(name));
      case DRUID -> druid(name, url, size, timeout);
      case C3P0 -> c3p0(name, url, size, timeout);
    };
  }

  public static org.apache.tomcat.jdbc.pool.DataSource tomcat(
      String name, String url, int size, int timeout) {
    PoolProperties settings = new PoolProperties();
    if (name != null) {
      settings.setName(name);
    }
    settings.setDriverClassName("org.h2.Driver");
    settings.setUrl(url);
    settings.setInitialSize(1);
    settings.setMinIdle(1);
    settings.setMaxIdle(size);
    settings.setMaxActive(size);
    settings.setMaxWait(timeout);
    settings.setTestOnBorrow(true);
    settings.setValidationQuery(QUERY);
    settings.setValidationInterval(0);
    settings.setJdbcInterceptors("ConnectionState;StatementFinalizer");
    return new org.apache.tomcat.jdbc.pool.DataSource(settings);
  }

  public static AgroalDataSourceConfigurationSupplier agroal(String url, int size, int timeout) {
    AgroalDataSourceConfigurationSupplier settings = new AgroalDataSourceConfigurationSupplier();
    settings
        .connectionPoolConfiguration()
        .maxSize(size)
        .acquisitionTimeout(Duration.ofMillis(timeout))
        .connectionValidator(
            AgroalConnectionPoolConfiguration.ConnectionValidator.defaultValidator())
        .idleValidationTimeout(Duration.ofMillis(1))
        .connectionFactoryConfiguration()
        .jdbcUrl(url);
    return settings;
  }

  public static DruidDataSource druid(String name, String url, int size, int timeout) {
    DruidDataSource pool = new DruidDataSource();
    pool.setName(name);
    pool.setUrl(url);
    pool.setMaxActive(size);
    pool.setMaxWait(timeout == 0 ? -1 : timeout);
    pool.setTestOnBorrow(true);
    pool.setValidationQuery(QUERY);
    return pool;
  }

  public static ComboPooledDataSource c3p0(String name, String url, int size, int timeout) {
    ComboPooledDataSource pool = new ComboPooledDataSource();
    if (name != null) {
      pool.setDataSourceName(name);
    }
    pool.setJdbcUrl(url);
    pool.setInitialPoolSize(1);
    pool.setMinPoolSize(1);
    pool.setMaxPoolSize(size);
    pool.setCheckoutTimeout(timeout);
    pool.setTestConnectionOnCheckout(true);
    return pool;
  }
}
