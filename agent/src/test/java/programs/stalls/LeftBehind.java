package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import programs.Stage;

/** Leaks by threads that go on running, in methods that look like those of {@link SlowWork}. */
@SuppressWarnings("try")
public final class LeftBehind {
  private static final Semaphore SKIPPED = new Semaphore(4);
  private static final Semaphore REPEATED = new Semaphore(4);
  private static final Semaphore UNRELATED = new Semaphore(4);
  private static final Semaphore DONE = new Semaphore(0);

  /** Keeps the collector from proving anything. */
  private static final List<Connection> REACHABLE = new CopyOnWriteArrayList<>();

  private LeftBehind() {}

  public static void main(String[] arguments) {
    Stage.start("idle", LeftBehind::idleAfterALeak);
    Stage.start("busy", LeftBehind::busyAfterLeaks);
    Stage.start("signalling", LeftBehind::releaseAnother);
    Stage.start("owner", LeftBehind::closeThePool);
    Stage.start("reader", LeftBehind::closeAFile);
    Stage.start("server", LeftBehind::serveAgain);
    Stage.reach("leaked");
  }

  private static void idleAfterALeak() throws InterruptedException {
    for (int message = 0; ; message++) {
      if (message == 2) {
        Parts.forever();
      }
      SKIPPED.acquire();
      if (message == 0) {
        SKIPPED.release();
      }
    }
  }

  private static void busyAfterLeaks() throws InterruptedException {
    for (int message = 0; ; message++) {
      REPEATED.acquire();
      if (message == 2) {
        Parts.forever();
        REPEATED.release();
      }
    }
  }

  private static void releaseAnother() throws InterruptedException {
    UNRELATED.acquire();
    try {
      Parts.forever();
    } finally {
      DONE.release();
    }
  }

  private static void closeThePool() throws SQLException {
    try (HikariDataSource pool = Parts.pool("owned", 2, 0)) {
      REACHABLE.add(pool.getConnection());
      Parts.forever();
    }
  }

  private static void forget(HikariDataSource pool) throws SQLException {
    REACHABLE.add(pool.getConnection());
  }

  private static void closeAFile() throws SQLException {
    forget(Parts.pool("beside", 2, 0));
    try (StringReader file = new StringReader("")) {
      Parts.forever();
    }
  }

  private static void serveAgain() throws SQLException {
    HikariDataSource pool = Parts.pool("again", 4, 0);
    for (int request = 0; request < 3; request++) {
      serve(pool, request < 2);
    }
  }

  private static void serve(HikariDataSource pool, boolean invalid) throws SQLException {
    Connection connection = pool.getConnection();
    remember(connection);
    if (!invalid) {
      Parts.forever();
      connection.close();
    }
  }

  private static void remember(Connection connection) {
    REACHABLE.add(connection);
  }
}
