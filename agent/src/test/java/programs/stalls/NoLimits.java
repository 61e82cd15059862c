package programs.stalls;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import programs.Stage;

/** Semaphores and a lock whose permits nobody holds, beside two limits that look like them. */
@SuppressWarnings({"FutureReturnValueIgnored", "LockNotBeforeTry"})
public final class NoLimits {
  private static final int RATE = 5;
  private static final Semaphore TOPPED_UP = new Semaphore(RATE);
  private static final Semaphore DRAINED = new Semaphore(RATE);
  private static final Semaphore DRIPPED = new Semaphore(RATE);
  private static final Semaphore POURED = new Semaphore(RATE);
  private static final Semaphore LOOPED = new Semaphore(RATE);
  private static final Semaphore HOURLY = new Semaphore(RATE);
  private static final Semaphore GATE = new Semaphore(1);
  private static final ReentrantReadWriteLock OPEN = new ReentrantReadWriteLock();

  private static final Semaphore SWEPT = new Semaphore(RATE);
  private static final Semaphore THROTTLE = new Semaphore(2);

  private NoLimits() {}

  public static void main(String[] arguments) throws Exception {
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    timer.scheduleAtFixedRate(NoLimits::refill, 100, 100, MILLISECONDS);
    timer.scheduleAtFixedRate(NoLimits::refillHourly, 3_600_000, 3_600_000, MILLISECONDS);
    new Timer(true).schedule(new Pour(), 100, 100);
    Stage.start("dripper", NoLimits::drip);
    Stage.start("caller", NoLimits::call);
    Stage.start("idler", NoLimits::takeTurns);
    while (!GATE.hasQueuedThreads()) {
      Stage.sleep(10);
    }
    GATE.release();
    Stage.start("stopper", NoLimits::stop).join();
    sweepAllButOne(timer);
    Stage.start("submitter", NoLimits::submit);
    Stage.sleep(1500);
    Stage.reach("running");
    Stage.start("latecomer", () -> OPEN.readLock().lock());
    Stage.reach("waited");
  }

  private static void call() throws InterruptedException {
    while (true) {
      // Each on a thread that ends, as under a thread for each request.
      Stage.start("request", NoLimits::request).join();
      Stage.sleep(10);
    }
  }

  private static void request() {
    List.of(TOPPED_UP, DRAINED, DRIPPED, POURED, LOOPED, HOURLY).forEach(one -> one.tryAcquire());
    if (OPEN.readLock().tryLock()) {
      OPEN.readLock().unlock();
    }
  }

  private static void refill() {
    int missing = RATE - TOPPED_UP.availablePermits();
    TOPPED_UP.release(missing);
    drainAndRefill();
    dripOnce();
  }

  private static void drainAndRefill() {
    DRAINED.drainPermits();
    DRAINED.release(RATE);
  }

  private static void dripOnce() {
    if (DRIPPED.availablePermits() < RATE) {
      DRIPPED.release();
    }
  }

  private static void refillHourly() {
    HOURLY.release(RATE - HOURLY.availablePermits());
  }

  private static final class Pour extends TimerTask {
    @Override
    public void run() {
      POURED.release(RATE);
    }
  }

  private static void drip() {
    while (true) {
      Stage.sleep(200);
      if (LOOPED.availablePermits() < RATE) {
        LOOPED.release();
      }
    }
  }

  private static void takeTurns() throws InterruptedException {
    while (true) {
      GATE.acquire();
    }
  }

  private static void stop() {
    OPEN.writeLock().lock();
  }

  /** A periodic task that returns the permit of each finished job is no refill. */
  private static void sweepAllButOne(ScheduledExecutorService timer) throws InterruptedException {
    for (int job = 0; job < RATE; job++) {
      SWEPT.acquire();
    }
    AtomicInteger finished = new AtomicInteger(RATE - 1);
    timer.scheduleAtFixedRate(
        () -> {
          for (int left = finished.getAndSet(0); left > 0; left--) {
            SWEPT.release();
          }
        },
        0,
        100,
        MILLISECONDS);
  }

  private static void submit() throws InterruptedException {
    ExecutorService workers = Executors.newCachedThreadPool();
    while (true) {
      THROTTLE.acquire();
      workers.execute(
          () -> {
            Stage.sleep(100);
            THROTTLE.release();
          });
    }
  }
}
