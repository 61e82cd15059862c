package programs.pools;

import static programs.Stage.reach;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import programs.Stage;

/** Borrows as fast as it can, and on one of those same threads leaks one connection. */
public final class Needle {
  private static final HikariDataSource pool = new HikariDataSource();
  private static final int EACH = 500_000;

  private Needle() {}

  public static void main(String[] arguments) throws Exception {
    pool.setJdbcUrl("jdbc:h2:mem:shop");
    pool.setPoolName("orders");
    AtomicBoolean leaked = new AtomicBoolean();
    LongAdder loans = new LongAdder();
    Stage.together(
        2,
        () -> {
          for (int i = 0; i < EACH; i++) {
            pool.getConnection().close();
            loans.increment();
            if (i == EACH * 3 / 4 && !leaked.getAndSet(true)) {
              forget();
              loans.increment();
            }
          }
        });
    System.gc();
    reach("done", loans);
  }

  private static void forget() throws SQLException {
    pool.getConnection();
  }
}
