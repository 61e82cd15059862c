package programs.stalls;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;
import programs.library.Store;

/**
 * Stalls in which the nearest frame is not the one to fix. Its argument names the method to run.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Culprits {
  private static final Store STORE = new Store();
  private static final Semaphore SLOTS = new Semaphore(2);
  private static final ReentrantLock TOKEN = new ReentrantLock(true);

  private Culprits() {}

  public static void main(String[] arguments) throws Exception {
    Culprits.class.getDeclaredMethod(arguments[0]).invoke(null);
    Stage.reach("stalled");
  }

  private static ExecutorService pool(String prefix, int threads) {
    AtomicInteger made = new AtomicInteger();
    return Executors.newFixedThreadPool(
        threads, work -> new Thread(work, prefix + '-' + made.incrementAndGet()));
  }

  /** As under a framework, the stack is longer than what is kept of it. */
  private static void deep(int frames, Stage.Work work) throws Exception {
    if (frames == 0) {
      work.run();
    } else {
      deep(frames - 1, work);
    }
  }

  static void abandonedCursor() throws Exception {
    ExecutorService requests = pool("request", 1);
    for (int i = 0; i < 400; i++) {
      requests.submit(() -> scan(true)).get();
      Stage.sleep(2);
    }
    requests.submit(Culprits::findFirst).get();
    Stage.start("importer", () -> scan(true));
  }

  private static void findFirst() {
    scan(false);
  }

  private static void scan(boolean toTheEnd) {
    STORE.open();
    if (toTheEnd) {
      STORE.close();
    }
  }

  static void slowCallerOfALibrary() {
    Stage.start("exporter", Culprits::export);
    Stage.sleep(200);
    Stage.start("request", () -> STORE.write(0));
  }

  private static void export() {
    STORE.write(600_000);
  }

  static void leakOnPooledThreads() throws Exception {
    ExecutorService requests = pool("request", 2);
    for (int i = 0; i < 2; i++) {
      requests.submit(Stage.task(() -> deep(100, Culprits::leak))).get();
    }
    for (int i = 0; i < 2; i++) {
      requests.submit(Stage.task(() -> deep(100, Culprits::innocent)));
    }
    Stage.start("victim", Culprits::guarded);
  }

  private static void leak() throws InterruptedException {
    SLOTS.acquire();
  }

  private static void innocent() {
    Parts.forever();
  }

  private static void guarded() throws InterruptedException {
    SLOTS.acquire();
    try {
      Parts.forever();
    } finally {
      SLOTS.release();
    }
  }

  static void permitThatATaskReturns() {
    ExecutorService tasks = pool("task", 2);
    for (int i = 0; i < 3; i++) {
      Stage.start("request", () -> submitAndWait(tasks));
    }
    Stage.sleep(3000);
  }

  private static void submitAndWait(ExecutorService tasks) throws Exception {
    SLOTS.acquire();
    tasks.submit(Culprits::workAndRelease).get();
  }

  private static void workAndRelease() {
    Stage.sleep(600_000);
    SLOTS.release();
  }

  static void refusals() {
    Stage.start("holder", Culprits::guarded);
    Stage.start("holder", Culprits::guarded);
    Stage.sleep(200);
    Stage.start(
        "caller",
        () -> {
          while (!SLOTS.tryAcquire()) {
            Stage.sleep(10);
          }
        });
  }

  static void movingQueue() {
    for (int i = 0; i < 100; i++) {
      Stage.start(
          "request",
          () -> {
            while (true) {
              deep(100, Culprits::price);
            }
          });
    }
  }

  private static void price() {
    TOKEN.lock();
    try {
      callUpstream();
    } finally {
      TOKEN.unlock();
    }
  }

  private static void callUpstream() {
    Stage.sleep(30);
  }

  static void twoExecutors() {
    ExecutorService mail = pool("mail", 2);
    ExecutorService reports = pool("reports", 30);
    reports.submit(Parts::forever);
    for (int i = 0; i < 5; i++) {
      mail.submit(Parts::forever);
    }
  }
}
