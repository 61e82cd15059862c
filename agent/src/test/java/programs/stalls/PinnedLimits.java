package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import programs.Stage;

/**
 * On Java 21, two virtual threads wait inside monitors for a limit, whose holder then has no
 * carrier. The argument says what kind of limit it is.
 */
public final class PinnedLimits {
  private static final Semaphore SLOT = new Semaphore(1);
  private static final HikariDataSource POOL = new HikariDataSource();

  private interface Guard {
    void around(Stage.Work work) throws Exception;
  }

  private PinnedLimits() {}

  public static void main(String[] arguments) throws Exception {
    POOL.setJdbcUrl("jdbc:h2:mem:pinned");
    POOL.setPoolName("orders");
    POOL.setMaximumPoolSize(1);
    Guard guard =
        arguments[0].equals("pool") ? PinnedLimits::withConnection : PinnedLimits::withSlot;
    CountDownLatch holding = new CountDownLatch(1);
    CountDownLatch answer = new CountDownLatch(1);
    Stage.startVirtual(
        () ->
            guard.around(
                () -> {
                  holding.countDown();
                  answer.await();
                }));
    holding.await();
    Stage.sleep(300);
    for (int i = 0; i < 2; i++) {
      Stage.startVirtual(() -> new PinnedLimits().load(guard));
    }
    Stage.sleep(500);
    answer.countDown();
    Stage.reach("pinned");
  }

  private synchronized void load(Guard guard) throws Exception {
    guard.around(() -> {});
  }

  private static void withConnection(Stage.Work work) throws Exception {
    try (Connection connection = POOL.getConnection()) {
      work.run();
      connection.isClosed();
    }
  }

  private static void withSlot(Stage.Work work) throws Exception {
    SLOT.acquire();
    try {
      work.run();
    } finally {
      SLOT.release();
    }
  }
}
