package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import programs.Stage;

/** What the programs of this package are built from. */
final class Parts {
  private Parts() {}

  /** A timeout of zero is none. */
  static HikariDataSource pool(String name, int size, long timeoutMillis) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:" + name);
    pool.setPoolName(name);
    pool.setMaximumPoolSize(size);
    pool.setConnectionTimeout(timeoutMillis);
    return pool;
  }

  static void forever() {
    Stage.task(new CountDownLatch(1)::await).run();
  }

  static int meet(CyclicBarrier barrier) {
    Stage.task(barrier::await).run();
    return 1;
  }
}
