package programs.pools;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import programs.Stage;
import reactor.core.publisher.Mono;
import reactor.pool.InstrumentedPool;
import reactor.pool.PoolBuilder;
import reactor.pool.PooledRef;

/** Gives each of its limits a known number of callers at once. */
public final class Peaks {
  private static final Semaphore bulkhead = new Semaphore(4);
  private static final Semaphore polled = new Semaphore(1);
  private static final Semaphore contended = new Semaphore(2);

  private Peaks() {}

  public static void main(String[] arguments) throws Exception {
    CountDownLatch asked = new CountDownLatch(12);
    Stage.together(12, () -> callOrGiveUp(asked));
    CountDownLatch retried = new CountDownLatch(2);
    Stage.together(3, () -> poll(retried));
    contend();
    InstrumentedPool<?> reactive = requestFromOneThread();
    try (HikariDataSource small = pool("small", 3);
        HikariDataSource roomy = pool("roomy", 50)) {
      borrowTogether(
          small, 7, () -> small.getHikariPoolMXBean().getThreadsAwaitingConnection() == 4);
      borrowTogether(roomy, 6, () -> true);
      Stage.together(
          4,
          () -> {
            for (int i = 0; i < 2000; i++) {
              roomy.getConnection().close();
            }
          });
      Stage.reach("done");
      reactive.dispose();
    }
  }

  private static void callOrGiveUp(CountDownLatch asked) throws InterruptedException {
    boolean entered = bulkhead.tryAcquire();
    asked.countDown();
    if (entered) {
      asked.await();
      bulkhead.release();
    }
  }

  private static void poll(CountDownLatch retried) throws InterruptedException {
    for (int tries = 1; !polled.tryAcquire(); tries++) {
      if (tries == 5) {
        retried.countDown();
      }
      Stage.sleep(5);
    }
    retried.await();
    polled.release();
  }

  /** Six wait behind two permits, and then race. A thread that is woken must not count twice. */
  private static void contend() throws InterruptedException {
    contended.acquire();
    contended.acquire();
    Stage.start(
        "opener",
        () -> {
          await(() -> contended.getQueueLength() == 6);
          contended.release(2);
        });
    Stage.together(
        6,
        () -> {
          for (int i = 0; i < 2000; i++) {
            contended.acquire();
            contended.release();
          }
        });
  }

  /** Two are served, five wait, and three are refused. */
  private static InstrumentedPool<?> requestFromOneThread() throws ReflectiveOperationException {
    Object builder =
        PoolBuilder.from(Mono.fromSupplier(Object::new)).sizeBetween(0, 2).maxPendingAcquire(5);
    // The tests are compiled against the oldest version, which lacks the method.
    InstrumentedPool<?> reactive =
        (InstrumentedPool<?>) PoolBuilder.class.getMethod("buildPool").invoke(builder);
    List<PooledRef<?>> lent = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      reactive.acquire().subscribe(lent::add, refused -> {});
    }
    for (int i = 0; i < lent.size(); i++) {
      lent.get(i).release().block();
    }
    return reactive;
  }

  private static HikariDataSource pool(String name, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setJdbcUrl("jdbc:h2:mem:" + name);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(1);
    return pool;
  }

  private static void borrowTogether(HikariDataSource pool, int callers, BooleanSupplier restWait)
      throws InterruptedException {
    CountDownLatch served = new CountDownLatch(Math.min(callers, pool.getMaximumPoolSize()));
    CountDownLatch go = new CountDownLatch(1);
    Stage.start(
        "opener",
        () -> {
          served.await();
          await(() -> restWait.getAsBoolean() && allParked());
          go.countDown();
        });
    Stage.together(
        callers,
        () -> {
          Connection connection = pool.getConnection();
          served.countDown();
          go.await();
          connection.close();
        });
  }

  private static boolean allParked() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("worker-"))
        .noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE);
  }

  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      Stage.sleep(1);
    }
  }
}
