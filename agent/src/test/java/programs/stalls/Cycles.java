package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/** One deadlock of each kind that no lock's owner explains. */
@SuppressWarnings({"FutureReturnValueIgnored", "ClassInitializationDeadlock", "try"})
public final class Cycles {
  private static final Object CACHE = new Object();
  private static final ReentrantLock REGISTRY = new ReentrantLock();
  private static final ReentrantLock INDEX = new ReentrantLock();
  private static final ExecutorService PAGES = Executors.newFixedThreadPool(1);
  private static final CyclicBarrier INITIALISING = new CyclicBarrier(2);
  private static final CountDownLatch IN_SHAPE = new CountDownLatch(1);

  private Cycles() {}

  public static void main(String[] arguments) {
    HikariDataSource patient = Parts.pool("patient", 1, 0);
    HikariDataSource hasty = Parts.pool("hasty", 1, 400);
    Stage.start("order", () -> borrowTwice(patient));
    Stage.start("retrier", () -> keepBorrowingTwice(hasty));
    PAGES.execute(Cycles::renderPage);
    Stage.start("refresher", Cycles::refresh);
    Stage.start("closer", Cycles::closeRegistry);
    Stage.start("poller", Cycles::pollIndex);
    Stage.start("left", Cycles::joinEachOther);
    Stage.start("money", () -> System.out.println(Currencies.COUNT));
    Stage.start("maps", () -> System.out.println(Countries.COUNT));
    Stage.start(
        "squares",
        () -> {
          IN_SHAPE.await();
          System.out.println(new Square().hashCode());
        });
    Stage.start("shapes", () -> System.out.println(Shape.UNIT));
    Stage.sleep(1000);
    Stage.reach("hung");
  }

  private static void borrowTwice(HikariDataSource pool) throws SQLException {
    try (Connection outer = pool.getConnection()) {
      pool.getConnection().close();
    }
  }

  private static void keepBorrowingTwice(HikariDataSource pool) {
    while (true) {
      try {
        borrowTwice(pool);
      } catch (SQLException timedOut) {
        Stage.sleep(10);
      }
    }
  }

  private static void renderPage() {
    CompletableFuture<Integer> part =
        CompletableFuture.supplyAsync(() -> 1, task -> PAGES.execute(() -> task.run()));
    CompletableFuture.allOf(part.thenApply(one -> one + 1), CompletableFuture.completedFuture(0))
        .join();
  }

  private static void refresh() {
    synchronized (CACHE) {
      CompletableFuture.supplyAsync(Cycles::load, Executors.newCachedThreadPool()).join();
    }
  }

  private static int load() {
    synchronized (CACHE) {
      return 1;
    }
  }

  private static void closeRegistry() throws InterruptedException {
    REGISTRY.lock();
    Stage.start("sweeper", () -> REGISTRY.lock()).join();
  }

  private static void pollIndex() throws Exception {
    INDEX.lock();
    Future<?> task = Executors.newCachedThreadPool().submit(() -> INDEX.lock());
    while (true) {
      try {
        task.get(1, TimeUnit.MINUTES);
      } catch (TimeoutException again) {
        Stage.sleep(10);
      }
    }
  }

  private static void joinEachOther() throws InterruptedException {
    Stage.start("right", Thread.currentThread()::join).join();
  }

  private static final class Currencies {
    static final int COUNT = Parts.meet(INITIALISING) + Countries.COUNT;
  }

  private static final class Countries {
    static final int COUNT = Parts.meet(INITIALISING) + Currencies.COUNT;
  }

  private static class Shape {
    static final Shape UNIT;

    static {
      IN_SHAPE.countDown();
      Stage.sleep(500);
      UNIT = new Square();
    }
  }

  private static final class Square extends Shape {}
}
