package programs.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static programs.Stage.check;
import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import programs.Stage;

/** One fault of each kind, all at once, each on a lock of its own. */
@SuppressWarnings({"LockNotBeforeTry", "FutureReturnValueIgnored"})
public final class Faulty {
  private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1);
  private static final CountDownLatch MENDED = new CountDownLatch(1);

  private final Semaphore saturated = new Semaphore(2);
  private final Semaphore completedTwice = new Semaphore(3);
  private final Semaphore draining = new Semaphore(1000);
  private final Semaphore cancelled = new Semaphore(2);
  private final Semaphore dying = new Semaphore(5);
  private final Semaphore nested = new Semaphore(1);
  private final ReentrantLock abandoned = new ReentrantLock();
  private final ReentrantLock refusing = new ReentrantLock();
  private final ReentrantLock signalled = new ReentrantLock();
  private final ReentrantLock first = new ReentrantLock();
  private final ReentrantReadWriteLock upgraded = new ReentrantReadWriteLock();
  private final Object hot = new Object();
  private final Object outer = new Object();
  private final Object second = new Object();

  private Faulty() {}

  public static void main(String[] args) throws Exception {
    Faulty faulty = new Faulty();
    faulty.permitFaults();
    faulty.lockFaults();
    faulty.deadlocks();
    reach("faulty");
    MENDED.countDown();
    start("canceller", () -> faulty.cancelled.release(2)).join();
    reach("mended");
  }

  private static void forever(String name, Stage.Work work) {
    start(
        name,
        () -> {
          while (true) {
            work.run();
          }
        });
  }

  private void permitFaults() throws Exception {
    for (int i = 0; i < 6; i++) {
      forever("caller-" + i, this::releaseWhenRefused);
    }
    for (int call = 1; call <= 3; call++) {
      completedTwice.acquire();
      CompletableFuture.runAsync(this::onCompleted).join();
    }
    CompletableFuture.runAsync(this::onError).join();
    int[] calls = {0};
    forever("producer", () -> submit(++calls[0] % 20 == 0));
    reserve();
    reserve();
    start("careful", () -> borrow(false)).join();
    start("careless", () -> borrow(true)).join();
  }

  private void releaseWhenRefused() throws InterruptedException {
    try {
      if (saturated.tryAcquire(5, MILLISECONDS)) {
        sleep(60);
      }
    } finally {
      saturated.release();
    }
  }

  private void onCompleted() {
    completedTwice.release();
  }

  private void onError() {
    completedTwice.release();
  }

  private void submit(boolean lost) throws InterruptedException {
    draining.acquire();
    if (!lost) {
      TIMER.schedule(() -> draining.release(), 20, MILLISECONDS);
    }
    sleep(10);
  }

  private void reserve() {
    check(cancelled.tryAcquire(), "there is room");
  }

  private void borrow(boolean forgets) throws InterruptedException {
    dying.acquire(2);
    if (!forgets) {
      dying.release(2);
    }
  }

  private void lockFaults() throws Exception {
    start("quitter", this::lockTwice).join();
    start("latecomer", () -> abandoned.lock());
    start("spinner", this::stallWhileHot);
    CountDownLatch held = new CountDownLatch(1);
    start("owner", () -> holdUntilMended(held));
    held.await();
    sleep(50);
    check(!refusing.tryLock(), "it is held");
    for (int again = 0; again < 2; again++) {
      start("forwards", this::forwards).join();
      start("backwards", this::backwards).join();
    }
  }

  private void lockTwice() {
    abandoned.lock();
    abandoned.lock();
  }

  private void stallWhileHot() throws InterruptedException {
    for (int i = 0; i <= 500_000; i++) {
      synchronized (hot) {
        if (i == 500_000) {
          start("visitor", this::visit);
          MENDED.await();
        }
      }
    }
  }

  private void visit() {
    synchronized (hot) {
      Thread.onSpinWait();
    }
  }

  private void holdUntilMended(CountDownLatch held) throws InterruptedException {
    refusing.lock();
    held.countDown();
    MENDED.await();
    refusing.unlock();
  }

  private void forwards() {
    first.lock();
    synchronized (second) {
      first.unlock();
    }
  }

  private void backwards() {
    synchronized (second) {
      first.lock();
    }
    first.unlock();
  }

  @SuppressWarnings("WaitNotInLoop")
  private void deadlocks() throws Exception {
    withPermit(() -> {});
    start("greedy", () -> withPermit(() -> withPermit(() -> {})));
    start(
        "upgrader",
        () -> {
          upgraded.readLock().lock();
          upgraded.writeLock().lock();
        });

    CyclicBarrier both = new CyclicBarrier(2);
    Account one = new Account();
    Account other = new Account();
    start("payer", () -> one.pay(other, both));
    start("payee", () -> other.pay(one, both));

    Condition ready = signalled.newCondition();
    CountDownLatch inside = new CountDownLatch(1);
    start(
        "sleeper",
        () -> {
          synchronized (outer) {
            signalled.lock();
            inside.countDown();
            ready.await(200, MILLISECONDS);
            signalled.unlock();
          }
        });
    start(
        "waker",
        () -> {
          inside.await();
          signalled.lock();
          synchronized (outer) {
            signalled.unlock();
          }
        });
  }

  private void withPermit(Stage.Work work) throws Exception {
    nested.acquire();
    try {
      work.run();
    } finally {
      nested.release();
    }
  }

  private static final class Account {
    synchronized void pay(Account to, CyclicBarrier both) throws Exception {
      both.await();
      to.receive();
    }

    synchronized void receive() {}
  }
}
