package programs.pools;

import static programs.Stage.reach;
import static programs.Stage.start;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.StampedLock;
import programs.Stage;
import programs.pools.subjects.Http4;
import programs.pools.subjects.Http5;

/**
 * Two HikariCP pools, two HTTP pools, an executor and a stamped lock, all stuck before an attach.
 */
public final class Stuck {
  private static final StampedLock index = new StampedLock();
  private static final List<Subject> clients = List.of(new Http4(), new Http5());
  private static final List<Thread> waiters = new ArrayList<>();
  private static final CountDownLatch upstream = new CountDownLatch(1);

  private Stuck() {}

  public static void main(String[] arguments) throws Exception {
    List<AutoCloseable> held = new ArrayList<>();
    HikariDataSource orders = hikari("orders", 2);
    for (HikariDataSource pool : List.of(orders, hikari("reports", 3))) {
      for (int i = 0; i < pool.getMaximumPoolSize(); i++) {
        held.add(pool.getConnection());
      }
      queue(pool.getMaximumPoolSize() + 2, () -> pool.getConnection().close());
    }
    for (Subject client : clients) {
      for (int i = 0; i < Subject.SIZE; i++) {
        Object connection = client.borrow(Subject.LONG);
        held.add(() -> client.giveBack(connection));
      }
      queue(2, () -> client.giveBack(client.borrow(Subject.LONG)));
    }
    long stamp = index.writeLock();
    held.add(() -> index.unlockWrite(stamp));
    queue(1, () -> index.unlockRead(index.readLock()));
    AtomicInteger threads = new AtomicInteger();
    ExecutorService mail =
        Executors.newFixedThreadPool(
            2, task -> new Thread(task, "mail-" + threads.incrementAndGet()));
    for (int i = 0; i < 5; i++) {
      mail.execute(Stage.task(Stuck::sendMail));
    }
    reach("stuck");
    upstream.countDown();
    for (AutoCloseable one : held) {
      one.close();
    }
    for (Thread waiter : waiters) {
      waiter.join();
    }
    reach("free");
    Connection forgotten = orders.getConnection();
    reach("leaked", forgotten.isClosed());
  }

  private static void sendMail() throws InterruptedException {
    upstream.await();
  }

  private static HikariDataSource hikari(String name, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:shop");
    pool.setPoolName(name);
    pool.setMaximumPoolSize(size);
    pool.setConnectionTimeout(2 * Subject.LONG);
    return pool;
  }

  private static void queue(int threads, Stage.Work work) {
    for (int i = 0; i < threads; i++) {
      Thread waiter = start("waiter", work);
      waiters.add(waiter);
      while (waiter.getState() == Thread.State.RUNNABLE) {
        Stage.sleep(5);
      }
    }
  }
}
