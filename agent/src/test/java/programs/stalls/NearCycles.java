package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** Waits that look like those of {@link Cycles}, and are no deadlock. */
@SuppressWarnings({"FutureReturnValueIgnored", "WaitNotInLoop", "try"})
public final class NearCycles {
  private static final ReentrantLock RACE = new ReentrantLock();
  private static final ReentrantLock MAILBOX = new ReentrantLock();
  private static final ExecutorService SPARE = Executors.newFixedThreadPool(2);

  private NearCycles() {}

  public static void main(String[] arguments) {
    HikariDataSource handed = Parts.pool("handed", 1, 0);
    HikariDataSource leaky = Parts.pool("leaky", 1, 0);
    Stage.start("producer", () -> handOn(handed));
    Stage.start(
        "leaker",
        () -> {
          for (int i = 0; i < 2; i++) {
            borrow(leaky);
          }
        });
    Stage.start("racer", NearCycles::awaitEither);
    Stage.start("postman", NearCycles::waitOnAThreadsMonitor);
    SPARE.submit(() -> SPARE.submit(Parts::forever).get());
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
    timer.submit(() -> timer.schedule(() -> 1, 1, TimeUnit.HOURS).get());
    Stage.sleep(1500);
    Stage.reach("waiting");
  }

  private static Connection borrow(HikariDataSource pool) throws SQLException {
    return pool.getConnection();
  }

  /** Another thread closes the first connection. */
  private static void handOn(HikariDataSource pool) throws SQLException {
    try (Statement unrelated = Parts.pool("other", 1, 0).getConnection().createStatement()) {
      Connection first = pool.getConnection();
      Stage.start(
          "consumer",
          () -> {
            Parts.forever();
            first.close();
          });
      pool.getConnection().close();
    }
  }

  /** The hand-completed future would end the wait as well. */
  private static void awaitEither() {
    RACE.lock();
    CompletableFuture.anyOf(CompletableFuture.runAsync(RACE::lock), new CompletableFuture<>())
        .join();
  }

  private static void waitOnAThreadsMonitor() throws InterruptedException {
    MAILBOX.lock();
    Thread reader = Stage.start("reader", MAILBOX::lock);
    synchronized (reader) {
      reader.wait();
    }
  }
}
