package programs.pools;

import static programs.Stage.reach;
import static programs.Stage.start;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import programs.Stage;
import programs.pools.subjects.JdbcLibrary;

/** Two pools of each JDBC library, all exhausted before an attach, and with long queues. */
public final class JdbcStuck {
  private static final List<DataSource> pools = new ArrayList<>();
  private static final List<Connection> held = new ArrayList<>();
  private static final List<Thread> waiters = new ArrayList<>();

  private JdbcStuck() {}

  public static void main(String[] arguments) throws Exception {
    for (JdbcLibrary library : JdbcLibrary.values()) {
      exhaust(library.open("orders", JdbcLibrary.SHOP, 2, 0), 2, 12);
      exhaust(library.open("reports", JdbcLibrary.SHOP, 3, 120_000), 3, 2);
    }
    reach("stuck");
    for (Connection connection : held) {
      connection.close();
    }
    for (Thread waiter : waiters) {
      waiter.join();
    }
    reach("free", pools.size());
  }

  private static void exhaust(DataSource pool, int size, int threads) throws SQLException {
    pools.add(pool);
    for (int i = 0; i < size; i++) {
      held.add(pool.getConnection());
    }
    for (int i = 0; i < threads; i++) {
      Thread waiter = start("waiter", () -> pool.getConnection().close());
      waiters.add(waiter);
      while (waiter.getState() == Thread.State.RUNNABLE) {
        Stage.sleep(1);
      }
    }
  }
}
