package programs.detail;

import static programs.Stage.reach;
import static programs.Stage.sleep;
import static programs.Stage.start;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import programs.Stage;
import programs.detail.lib.Journal;
import programs.detail.lib.Store;

/** Uses a library's locks. It runs with this class alone as the application. */
public final class Service {
  private static final Store STORE = new Store();
  private static final Journal JOURNAL = new Journal();
  private static final Object OWN = new Object();
  private static final Object LOOPING = new Object();

  private Service() {}

  public static void main(String[] arguments) throws Exception {
    Consumer<Runnable> lock =
        switch (arguments[1]) {
          case "method" -> STORE::inMethod;
          case "block" -> STORE::inBlock;
          case "lock" -> JOURNAL::write;
          default -> Own::run;
        };
    switch (arguments[0]) {
      case "once" -> waitOnce(lock);
      case "contended" -> contend(lock);
      case "stuck" -> hold(lock);
      case "deadlock" -> deadlock(lock);
      case "loop" -> loop();
      default -> stayHot(lock);
    }
  }

  /** The application's class in which no thread stays for long. */
  private static final class Own {
    static void run(Runnable work) {
      synchronized (OWN) {
        work.run();
      }
    }
  }

  private static void waitOnce(Consumer<Runnable> lock) throws Exception {
    repeat(500, () -> lock.accept(() -> {}));
    reach("quiet");
    behind(lock, 600).join();
    reach("waited");
  }

  /** Returns a thread that waits behind a hold of this length. */
  private static Thread behind(Consumer<Runnable> lock, long millis) throws InterruptedException {
    CountDownLatch held = new CountDownLatch(1);
    start("holder", () -> export(lock, held, millis));
    held.await();
    return start("waiter", () -> lock.accept(() -> {}));
  }

  private static void export(Consumer<Runnable> lock, CountDownLatch held, long millis) {
    lock.accept(
        () -> {
          held.countDown();
          sleep(millis);
        });
  }

  private static void contend(Consumer<Runnable> lock) throws Exception {
    Store.Cleaner cleaner = STORE.new Cleaner();
    reach("quiet");
    AtomicBoolean running = new AtomicBoolean(true);
    Thread load = start("load", () -> Stage.together(4, () -> callBriefly(lock, running)));
    reach("contended");
    running.set(false);
    load.join();
    sleep(1500);
    reach("rested");
    repeat(100, () -> lock.accept(() -> {}));
    repeat(50, () -> cleaner.clean(() -> {}));
    reach("counted");
  }

  private static void callBriefly(Consumer<Runnable> lock, AtomicBoolean running) {
    while (running.get()) {
      lock.accept(() -> LockSupport.parkNanos(700_000));
      LockSupport.parkNanos(100_000);
    }
  }

  private static void hold(Consumer<Runnable> lock) throws InterruptedException {
    behind(lock, 600_000);
    reach("stuck");
  }

  private static void deadlock(Consumer<Runnable> lock) {
    Store other = new Store();
    CountDownLatch both = new CountDownLatch(2);
    start("there", () -> lock.accept(() -> meet(both, other::inMethod)));
    start("back", () -> other.inMethod(() -> meet(both, lock)));
    reach("stuck");
  }

  private static void meet(CountDownLatch both, Consumer<Runnable> next) {
    both.countDown();
    while (both.getCount() > 0) {
      sleep(1);
    }
    next.accept(() -> {});
  }

  private static void loop() throws InterruptedException {
    long start = System.nanoTime();
    AtomicBoolean running = new AtomicBoolean(true);
    Stage.Work work = () -> STORE.loop(running, () -> sleep(5));
    List<Thread> threads = List.of(start("a", work), start("b", work), start("c", work));
    sleep(5000);
    running.set(false);
    for (Thread thread : threads) {
      thread.join();
    }
    reach("ended", (System.nanoTime() - start) / 1e9);
  }

  private static void stayHot(Consumer<Runnable> lock) throws Exception {
    start(
        "hot",
        () -> {
          while (true) {
            repeat(100, () -> lock.accept(() -> {}));
            repeat(
                100,
                () -> {
                  synchronized (LOOPING) {
                    Thread.onSpinWait();
                  }
                });
            sleep(10);
          }
        });
    reach("hot");
    behind(lock, 1000).join();
    reach("waited");
  }

  private static void repeat(int times, Runnable work) {
    for (int i = 0; i < times; i++) {
      work.run();
    }
  }
}
