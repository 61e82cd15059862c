package programs.lifecycle;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Short programs that end with something wrong, or with nothing. */
public final class Endings {
  private static final Semaphore PERMITS = new Semaphore(2);
  private static final ReentrantLock LOCK = new ReentrantLock();

  private Endings() {}

  public static void main(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "permit" -> permit(PERMITS);
      case "collected" -> {
        permit(new Semaphore(1));
        collect();
      }
      case "over" -> over();
      case "lock" -> lock();
      case "connection" -> connection();
      default -> correct();
    }
  }

  private static void permit(Semaphore permits) throws InterruptedException {
    permits.acquire();
  }

  @SuppressWarnings("LockNotBeforeTry") // That is the fault.
  private static void lock() {
    LOCK.lock();
  }

  private static void collect() {
    System.gc();
    Stage.sleep(1200);
  }

  /** The finding is confirmed, and then inactive. */
  private static void over() throws InterruptedException {
    Stage.start("leaker", () -> permit(PERMITS)).join();
    Stage.sleep(1000);
    PERMITS.release();
    Stage.sleep(300);
  }

  private static void connection() throws SQLException {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl("jdbc:h2:mem:");
      pool.getConnection().commit();
    }
    collect();
  }

  /** A daemon is nearly always inside its call as the JVM exits. */
  private static void correct() {
    Stage.start(
        "worker",
        () -> {
          while (true) {
            PERMITS.acquire();
            try {
              Stage.sleep(20);
            } finally {
              PERMITS.release();
            }
          }
        });
    Stage.sleep(200);
  }
}
