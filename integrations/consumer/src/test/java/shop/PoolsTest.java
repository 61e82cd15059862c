package shop;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdup.junit.HoldupExtension;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(HoldupExtension.class)
class PoolsTest {
  private final HikariDataSource database = new HikariDataSource();

  @BeforeEach
  void open() {
    database.setJdbcUrl("jdbc:h2:mem:");
    database.setMaximumPoolSize(2);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void neverClosed() throws SQLException {
    for (int i = 0; i < 5000; i++) {
      database.getConnection().close();
    }
    assertNotNull(database.getConnection()); // permit_leak in neverClosed
  }

  @Test
  void closedAfterThePool() throws Exception {
    Connection connection = database.getConnection();
    database.close();
    Thread.sleep(1200);
    connection.close();
  }

  @Test
  void returnedTwice() throws Exception {
    try (GenericObjectPool<Object> pool = new GenericObjectPool<>(new Buffers())) {
      Object buffer = pool.borrowObject();
      pool.returnObject(buffer);
      assertThrows(
          IllegalStateException.class,
          () -> {
            pool.returnObject(buffer); // unmatched_release in returnedTwice
          });
    }
  }

  private static final class Buffers extends BasePooledObjectFactory<Object> {
    @Override
    public Object create() {
      return new Object();
    }

    @Override
    public PooledObject<Object> wrap(Object buffer) {
      return new DefaultPooledObject<>(buffer);
    }
  }
}
