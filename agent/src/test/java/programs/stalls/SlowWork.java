package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import programs.Stage;

/** Correct code that keeps permits and connections for as long as it runs. */
@SuppressWarnings("try")
public final class SlowWork {
  private static final Semaphore GUARDED = new Semaphore(1);
  private static final Semaphore BARE = new Semaphore(1);
  private static final Semaphore NESTED = new Semaphore(3);
  private static final Semaphore COLLECTED = new Semaphore(3);
  private static final Semaphore WRAPPED = new Semaphore(1);
  private static final Semaphore HANDED = new Semaphore(2);
  private static final List<Semaphore> SEMAPHORES =
      List.of(GUARDED, BARE, NESTED, COLLECTED, WRAPPED, HANDED);

  private static final HikariDataSource POOL = Parts.pool("slow", 8, 250);

  private SlowWork() {}

  public static void main(String[] arguments) throws Exception {
    POOL.getConnection().close();
    while (POOL.getHikariPoolMXBean().getIdleConnections() < 8) {
      Stage.sleep(20);
    }
    ExecutorService worker = Executors.newSingleThreadExecutor();
    Stage.start("guarded", SlowWork::guarded);
    Stage.start("bare", SlowWork::bare);
    Stage.start("nested", () -> nested(3));
    Stage.start("collector", SlowWork::collected);
    Stage.start("wrapped", SlowWork::wrapped);
    Stage.start("request", () -> submit(worker)).join();
    Stage.start("request", () -> submit(worker)).join();
    Stage.start("resource", SlowWork::withResource);
    Stage.start("classic", SlowWork::classic);
    Stage.start("deep", SlowWork::viaHelper);
    Stage.start("listener", SlowWork::listen);
    Stage.start("unwrapped", SlowWork::listenUnwrapped);
    Stage.start("batch", SlowWork::several);
    while (POOL.getHikariPoolMXBean().getActiveConnections() < 8) {
      Stage.sleep(20);
    }
    Stage.sleep(1000);
    System.gc();
    Stage.reach("working");
    Stage.start("caller", SlowWork::beRefused);
    Stage.reach("refused");
  }

  private static void beRefused() {
    while (true) {
      SEMAPHORES.forEach(full -> Stage.check(!full.tryAcquire(), "no permit is left"));
      try (Connection spare = POOL.getConnection()) {
        Stage.check(false, "no connection is left");
      } catch (SQLException timedOut) {
        Stage.sleep(10);
      }
    }
  }

  private static void guarded() throws InterruptedException {
    GUARDED.acquire();
    try {
      Parts.forever();
    } finally {
      GUARDED.release();
    }
  }

  private static void bare() throws InterruptedException {
    BARE.acquire();
    Parts.forever();
    BARE.release();
  }

  private static void nested(int depth) throws InterruptedException {
    NESTED.acquire();
    try {
      if (depth > 1) {
        nested(depth - 1);
      }
      Parts.forever();
    } finally {
      NESTED.release();
    }
  }

  private static void collected() throws InterruptedException {
    for (int i = 0; i < 3; i++) {
      COLLECTED.acquire();
    }
    Parts.forever();
    COLLECTED.release(3);
  }

  private static void enter() throws InterruptedException {
    WRAPPED.acquire();
  }

  private static void leave() {
    WRAPPED.release();
  }

  private static void wrapped() throws InterruptedException {
    enter();
    try {
      Parts.forever();
    } finally {
      leave();
    }
  }

  private static void submit(ExecutorService worker) throws InterruptedException {
    HANDED.acquire();
    worker.execute(
        () -> {
          try {
            Parts.forever();
          } finally {
            HANDED.release();
          }
        });
  }

  private static void withResource() throws SQLException {
    try (Connection connection = POOL.getConnection()) {
      Parts.forever();
    }
  }

  private static void classic() throws SQLException {
    Connection connection = null;
    try {
      connection = POOL.getConnection();
      Parts.forever();
    } finally {
      if (connection != null) {
        connection.close();
      }
    }
  }

  private static Connection open() throws SQLException {
    return POOL.getConnection();
  }

  private static void viaHelper() throws SQLException {
    try (Connection connection = open()) {
      descend(150);
    }
  }

  private static void descend(int frames) {
    if (frames > 0) {
      descend(frames - 1);
    }
    Parts.forever();
  }

  private static void listen() throws SQLException {
    Connection connection = POOL.getConnection();
    while (true) {
      poll(connection);
      Stage.sleep(50);
    }
  }

  private static void listenUnwrapped() throws SQLException {
    Connection drivers = POOL.getConnection().unwrap(org.h2.jdbc.JdbcConnection.class);
    while (true) {
      poll(drivers);
      Stage.sleep(50);
    }
  }

  private static void poll(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("select 1");
    }
  }

  private static void several() throws SQLException {
    List<Connection> all = new ArrayList<>();
    try {
      for (int i = 0; i < 3; i++) {
        all.add(POOL.getConnection());
      }
      Parts.forever();
    } finally {
      for (Connection one : all) {
        one.close();
      }
    }
  }
}
