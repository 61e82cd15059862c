package programs.junit;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdup.junit.HoldupExtension;
import io.github.resilience4j.bulkhead.Bulkhead;
import java.sql.Connection;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Tests whose work outlasts the grace. A line that ends in {@code // TYPE in TEST} is the one at
 * which that test must fail, and every other test must pass.
 */
@ExtendWith(HoldupExtension.class)
@SuppressWarnings({"FutureReturnValueIgnored", "LockNotBeforeTry"}) // Nothing waits for the work.
final class UnfinishedWork {
  private static final CountDownLatch CLASS_ENDED = new CountDownLatch(1);
  private static final Timer TIMER = new Timer(true);

  private final Semaphore permits = new Semaphore(300);
  private final CountDownLatch inside = new CountDownLatch(1);
  private final ExecutorService single = Executors.newSingleThreadExecutor();

  private interface Step {
    void run() throws Exception;
  }

  @AfterAll
  static void end() {
    CLASS_ENDED.countDown();
  }

  private static Runnable unchecked(Step step) {
    return () -> {
      try {
        step.run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    };
  }

  /** On a virtual thread, where the JDK has them. */
  private void start(Step step) throws Exception {
    if (Runtime.version().feature() < 21) {
      new Thread(unchecked(step)).start();
    } else {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, unchecked(step));
    }
    inside.await();
  }

  private void submit(Executor executor, Step step) throws Exception {
    executor.execute(unchecked(step));
    inside.await();
  }

  private void await(CountDownLatch latch) {
    inside.countDown();
    try {
      latch.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void workForEver() {
    await(new CountDownLatch(1));
  }

  private void workUntilTheClassEnds() {
    await(CLASS_ENDED);
  }

  private void call(Step step) throws Exception {
    permits.acquire();
    try {
      step.run();
    } finally {
      permits.release();
    }
  }

  private void enter() {
    permits.acquireUninterruptibly();
  }

  private void exit() {
    permits.release();
  }

  private static HikariDataSource database() {
    HikariDataSource database = new HikariDataSource();
    database.setJdbcUrl("jdbc:h2:mem:");
    database.setMaximumPoolSize(2);
    database.setLeakDetectionThreshold(60_000);
    return database;
  }

  @Test
  void permitOnAThread() throws Exception {
    start(() -> call(this::workForEver));
  }

  @Test
  void permitInATask() throws Exception {
    submit(single, () -> call(this::workUntilTheClassEnds));
  }

  @Test
  void permitInAForkJoinTask() throws Exception {
    submit(new ForkJoinPool(1), () -> call(this::workForEver));
  }

  @Test
  void permitAtALineWithNoStacksLeft() throws Exception {
    for (int i = 0; i < 200; i++) {
      call(() -> {});
    }
    submit(single, () -> call(this::workForEver));
  }

  @Test
  void permitBehindTheApplicationsWrapper() throws Exception {
    start(
        () -> {
          enter();
          workForEver();
          exit();
        });
  }

  @Test
  void permitInALibrarysCodeAlone() throws Exception {
    single.execute(Bulkhead.decorateRunnable(Bulkhead.ofDefaults("slow"), this::workForEver));
    inside.await();
  }

  @Test
  void connection() throws Exception {
    HikariDataSource database = database();
    start(
        () -> {
          try (Connection connection = database.getConnection()) {
            assertNotNull(connection);
            workForEver();
          }
        });
  }

  @Test
  void connectionOnOneLine() throws Exception {
    HikariDataSource database = database();
    submit(single, () -> useAndClose(database.getConnection()));
  }

  private void useAndClose(Connection connection) throws Exception {
    try (connection) {
      workForEver();
    }
  }

  @Test
  void lockAndStamp() throws Exception {
    ReentrantLock lock = new ReentrantLock();
    StampedLock stamped = new StampedLock();
    new Thread(
            () -> {
              lock.lock();
              long stamp = stamped.writeLock();
              try {
                workForEver();
              } finally {
                stamped.unlockWrite(stamp);
                lock.unlock();
              }
            })
        .start();
    inside.await();
  }

  @Test
  void handedToAQueuedTask() throws Exception {
    submit(single, this::workForEver);
    permits.acquire();
    single.execute(permits::release);
  }

  @Test
  void handedToAQueuedForkJoinTask() throws Exception {
    ForkJoinPool pool = new ForkJoinPool(1);
    submit(pool, this::workForEver);
    permits.acquire();
    CompletableFuture.runAsync(this::exit, pool);
  }

  @Test
  void handedToADelayedTask() throws Exception {
    permits.acquire();
    CompletableFuture.delayedExecutor(1, TimeUnit.HOURS).execute(permits::release);
  }

  @Test
  void handedToACallback() throws Exception {
    permits.acquire();
    CompletableFuture.runAsync(this::workUntilTheClassEnds, single)
        .thenRunAsync(this::workForEver, single)
        .whenComplete((result, failure) -> permits.release());
  }

  @Test
  void handedToAnOlderEventLoop() throws Exception {
    CompletableFuture<Void> answer = new CompletableFuture<>();
    permits.acquire();
    answer.thenRun(permits::release);
    TIMER.schedule(new Answer(answer), 300);
  }

  private static final class Answer extends TimerTask {
    private final CompletableFuture<Void> future;

    Answer(CompletableFuture<Void> future) {
      this.future = future;
    }

    @Override
    public void run() {
      future.complete(null);
    }
  }

  @Test
  void handedOnByALibrary() {
    Bulkhead.ofDefaults("async")
        .executeCompletionStage(() -> CompletableFuture.runAsync(this::workForEver, single));
  }

  @Test
  void connectionHandedToAThread() throws Exception {
    Connection connection = database().getConnection();
    start(() -> useAndClose(connection));
  }

  @Test
  void slowAndThenFaulty() throws Exception {
    submit(
        single,
        () -> {
          permits.acquire(); // permit_leak in slowAndThenFaulty_late
          workUntilTheClassEnds();
          if (CLASS_ENDED.getCount() > 0) {
            permits.release();
          }
        });
  }

  @Test
  void threadLivesOn() throws Exception {
    start(
        () -> {
          callUnguarded();
          workForEver();
        });
  }

  private void callUnguarded() throws Exception {
    permits.acquire(); // permit_leak in threadLivesOn
    if (permits.hasQueuedThreads()) {
      permits.release();
    }
  }

  @Test
  void loopHasComeRound() throws Exception {
    start(
        () -> {
          for (int round = 0; ; round++) {
            if (round > 0) {
              workForEver();
            }
            permits.acquire(); // permit_leak in loopHasComeRound
            if (round > 0) {
              permits.release();
            }
          }
        });
  }

  @Test
  void lockOnAThreadThatLivesOn() throws Exception {
    start(
        () -> {
          new ReentrantLock().lock(); // lock_leak in lockOnAThreadThatLivesOn
          workForEver();
        });
  }

  @Test
  void besideAnotherCall() throws Exception {
    permits.acquire(); // permit_leak in besideAnotherCall
    submit(single, () -> call(this::workForEver));
  }

  @Test
  void insideAnotherCall() throws Exception {
    start(
        () ->
            call(
                () -> {
                  permits.acquire(); // permit_leak in insideAnotherCall
                  workForEver();
                }));
  }

  @Test
  void besideThePoolsOwnTimers() throws Exception {
    Connection connection = database().getConnection(); // permit_leak in besideThePoolsOwnTimers
    assertNotNull(unchecked(connection::close));
  }

  @Test
  void rejected() throws Exception {
    single.shutdown();
    permits.acquire(); // permit_leak in rejected
    assertThrows(
        RejectedExecutionException.class, () -> CompletableFuture.runAsync(this::exit, single));
  }

  @Test
  void cancelled() throws Exception {
    submit(single, this::workForEver);
    permits.acquire(); // permit_leak in cancelled
    single.submit(this::exit).cancel(false);
  }

  @Test
  void taskHasFailed() throws Exception {
    permits.acquire(); // permit_leak in taskHasFailed
    CompletableFuture.runAsync(() -> Integer.parseInt(""), single).thenRun(permits::release);
  }

  @Test
  void noFrameOfItsOwn() {
    Bulkhead bulkhead = Bulkhead.ofDefaults("kept");
    single.execute(bulkhead::acquirePermission); // permit_leak in noFrameOfItsOwn
    CompletableFuture.runAsync(() -> {}, single).join();
  }
}
