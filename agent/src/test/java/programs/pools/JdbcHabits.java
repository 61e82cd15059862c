package programs.pools;

import static programs.Stage.check;
import static programs.Stage.reach;
import static programs.Stage.start;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.transaction.TransactionAware;
import io.agroal.api.transaction.TransactionIntegration;
import io.quarkus.agroal.runtime.AgroalEventLoggingListener;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import javax.sql.DataSource;
import javax.transaction.xa.XAResource;
import programs.Stage;
import programs.pools.subjects.JdbcLibrary;

/** All that the JDBC pools do by design, and then a nested borrow from each. */
public final class JdbcHabits {
  private static final String SHOP = JdbcLibrary.SHOP;
  private static final String DOWN = "jdbc:h2:mem:down;IFEXISTS=TRUE";
  private static final List<Object> kept = new CopyOnWriteArrayList<>();

  private JdbcHabits() {}

  /** A transaction manager with one transaction, which Agroal enlists its connection in. */
  private static final class Transaction implements TransactionIntegration {
    private TransactionAware enlisted;

    @Override
    public TransactionAware getTransactionAware() {
      return enlisted;
    }

    @Override
    public void associate(TransactionAware connection, XAResource resource) throws SQLException {
      enlisted = connection;
      connection.transactionStart();
      connection.transactionCheckCallback(() -> enlisted != null);
    }

    @Override
    public boolean disassociate(TransactionAware connection) {
      enlisted = null;
      return true;
    }

    @Override
    public void addResourceRecoveryFactory(ResourceRecoveryFactory factory) {}

    @Override
    public void removeResourceRecoveryFactory(ResourceRecoveryFactory factory) {}
  }

  public static void main(String[] arguments) throws Exception {
    // Alone, since a first borrow loads the driver.
    unnamed();
    List<Thread> cases = new ArrayList<>();
    for (JdbcLibrary library : JdbcLibrary.values()) {
      cases.add(start("busy", () -> busy(library)));
      cases.add(start("down", () -> down(library)));
      cases.add(start("reclaimed", () -> reclaimed(library)));
    }
    cases.add(start("transaction", JdbcHabits::transaction));
    cases.add(start("health", JdbcHabits::healthCheck));
    for (Thread one : cases) {
      one.join();
    }
    System.gc();
    reach("done", kept.size());
    for (JdbcLibrary library : JdbcLibrary.values()) {
      DataSource pool = keep(library.open("nested", SHOP, 2, 0));
      CyclicBarrier both = new CyclicBarrier(2);
      start("order-1", () -> nested(pool, both));
      start("order-2", () -> nested(pool, both));
    }
    reach("nested");
  }

  private static <T> T keep(T object) {
    kept.add(object);
    return object;
  }

  private static void unnamed() throws SQLException {
    keep(JdbcLibrary.tomcat(null, SHOP, 1, 0)).getConnection().close();
    keep(JdbcLibrary.druid(null, SHOP, 1, 0)).getConnection().close();
    keep(JdbcLibrary.c3p0(null, SHOP, 1, 0)).getConnection().close();
  }

  /** Connections that break while they are out, a resize, and one timeout. */
  private static void busy(JdbcLibrary library) throws Exception {
    DataSource pool = keep(library.open("busy", SHOP, 2, 1500));
    for (int i = 0; i < 10; i++) {
      Connection connection = pool.getConnection();
      Connection driver = connection.unwrap(org.h2.jdbc.JdbcConnection.class);
      connection.close();
      connection.close();
      if (i % 3 == 0 && library != JdbcLibrary.C3P0) {
        driver.close();
        Stage.sleep(5);
      }
    }
    if (pool instanceof org.apache.tomcat.jdbc.pool.DataSource tomcat) {
      tomcat.setMaxActive(3);
      tomcat.purge();
    } else if (pool instanceof AgroalDataSource agroal) {
      agroal.getConfiguration().connectionPoolConfiguration().setMaxSize(3);
    } else if (pool instanceof DruidDataSource druid) {
      druid.setMaxActive(3);
      druid.shrink();
    } else if (pool instanceof ComboPooledDataSource c3p0) {
      // It makes a new pool for that.
      c3p0.setMaxPoolSize(3);
    }
    List<Connection> all =
        List.of(pool.getConnection(), pool.getConnection(), pool.getConnection());
    Thread late = start("late", () -> check(fails(pool), "a full pool times out"));
    late.join();
    for (Connection connection : all) {
      connection.close();
    }
  }

  private static boolean fails(DataSource pool) {
    try {
      pool.getConnection().close();
      return false;
    } catch (SQLException expected) {
      return true;
    }
  }

  /** The database goes down under a caller that has one connection, and waits for a second. */
  private static void down(JdbcLibrary library) throws Exception {
    String url = DOWN.replace("down", library.name());
    Connection database = java.sql.DriverManager.getConnection(url.replace("TRUE", "FALSE"));
    DataSource pool = keep(library.open("down", url, 4, 0));
    if (pool instanceof ComboPooledDataSource c3p0) {
      c3p0.setAcquireIncrement(1);
    }
    Thread caller =
        start(
            "caller",
            () -> {
              Connection first = pool.getConnection();
              database.createStatement().execute("shutdown");
              check(fails(pool), "no connection can be opened");
              try {
                first.close();
              } catch (SQLException broken) {
                kept.add(broken);
              }
            });
    caller.join(3000);
    caller.interrupt();
    caller.join();
  }

  /** The pool takes back a connection that is out for too long. It is never closed. */
  private static void reclaimed(JdbcLibrary library) throws Exception {
    DataSource pool = keep(library.open("reclaimed", SHOP, 1, 0));
    if (pool instanceof org.apache.tomcat.jdbc.pool.DataSource tomcat) {
      tomcat.setRemoveAbandoned(true);
      tomcat.setRemoveAbandonedTimeout(1);
      tomcat.setTimeBetweenEvictionRunsMillis(200);
    } else if (pool instanceof DruidDataSource druid) {
      druid.setRemoveAbandoned(true);
      druid.setRemoveAbandonedTimeout(1);
      druid.setTimeBetweenEvictionRunsMillis(200);
    } else if (pool instanceof ComboPooledDataSource c3p0) {
      c3p0.setUnreturnedConnectionTimeout(1);
    }
    start("slow", () -> keep(pool.getConnection())).join();
    if (pool instanceof AgroalDataSource agroal) {
      agroal.flush(AgroalDataSource.FlushMode.ALL);
      Stage.sleep(1000);
    }
    pool.getConnection().close();
  }

  /** Three borrows in one transaction, whose wrappers are all gone long before it ends. */
  private static void transaction() throws Exception {
    Transaction transaction = new Transaction();
    AgroalDataSourceConfigurationSupplier settings = JdbcLibrary.agroal(SHOP, 1, 0);
    settings.connectionPoolConfiguration().transactionIntegration(transaction);
    DataSource pool =
        keep(AgroalDataSource.from(settings, new AgroalEventLoggingListener("enlisted")));
    for (int i = 0; i < 3; i++) {
      pool.getConnection().close();
    }
    System.gc();
    Stage.sleep(3000);
    transaction.enlisted.transactionCommit();
    transaction.enlisted.transactionEnd();
  }

  /** Agroal's health check, in the versions that have one, queues for a full pool. */
  private static void healthCheck() throws Exception {
    DataSource pool = keep(JdbcLibrary.AGROAL.open("checked", SHOP, 1, 0));
    Connection only = pool.getConnection();
    start(
        "probe",
        () -> {
          for (java.lang.reflect.Method method : AgroalDataSource.class.getMethods()) {
            if (method.getName().equals("isHealthy")) {
              method.invoke(pool, false);
            }
          }
          Thread.sleep(Subject.LONG);
        });
    Stage.sleep(500);
    only.close();
  }

  private static void nested(DataSource pool, CyclicBarrier both) throws Exception {
    try (Connection outer = pool.getConnection()) {
      both.await();
      audit(pool);
      outer.commit();
    }
  }

  private static void audit(DataSource pool) throws SQLException {
    pool.getConnection().close();
  }
}
