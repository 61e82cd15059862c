package programs.stalls;

import static programs.Stage.reach;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import programs.Stage;

/**
 * Several services in one JVM. Each is healthy at first, and then has its own kind of trouble. Two
 * jobs beside them are held back by design.
 */
public final class Troubles {
  private static final Semaphore DATABASE = new Semaphore(4);
  private static final Semaphore SEARCH = new Semaphore(4);
  private static final Semaphore BULKHEAD = new Semaphore(4);
  private static final Semaphore LEAKY = new Semaphore(2);
  private static final Semaphore DISK = new Semaphore(2);
  private static final Semaphore IN_FLIGHT = new Semaphore(4);
  private static final ExecutorService RENDERERS = Executors.newFixedThreadPool(2);
  private static final ExecutorService IMPORTERS = Executors.newFixedThreadPool(8);
  private static final ExecutorService SENDERS = Executors.newFixedThreadPool(4);
  private static final ExecutorService REQUESTS = Executors.newCachedThreadPool();
  private static final CountDownLatch RECOVERY = new CountDownLatch(1);

  private static volatile boolean troubled;

  private Troubles() {}

  public static void main(String[] arguments) {
    Stage.start("importer", Troubles::importAll);
    Stage.start("sender", Troubles::sendAll);
    Stage.start("clients", Troubles::call);
    // A cause needs ten holds, and the first and the last two seconds may not count.
    Stage.sleep(7000);
    reach("healthy");
    troubled = true;
    reach("troubled");
    troubled = false;
    RECOVERY.countDown();
    reach("recovered");
    Runtime.getRuntime().exit(0);
  }

  /** Ten rounds a second. */
  private static void call() {
    while (true) {
      for (Stage.Work endpoint :
          List.<Stage.Work>of(
              Troubles::stock,
              Troubles::stock,
              Troubles::stock,
              Troubles::price,
              Troubles::review,
              Troubles::render,
              Troubles::upload)) {
        REQUESTS.execute(Stage.task(endpoint));
      }
      for (int i = 0; i < (troubled ? 12 : 2); i++) {
        REQUESTS.execute(Stage.task(Troubles::search));
      }
      Stage.sleep(100);
    }
  }

  private static void stock() throws Exception {
    with(DATABASE, 1000, Troubles::query);
  }

  private static void price() throws Exception {
    with(DATABASE, 1000, Troubles::query);
  }

  private static void search() throws Exception {
    with(SEARCH, 1000, () -> Thread.sleep(50));
  }

  private static void review() throws Exception {
    with(BULKHEAD, 0, Troubles::askUpstream);
  }

  private static void render() throws Exception {
    RENDERERS.submit(Stage.task(Troubles::draw)).get();
  }

  private static void upload() throws InterruptedException {
    if (LEAKY.tryAcquire(1, TimeUnit.SECONDS) && !troubled) {
      LEAKY.release();
    }
  }

  private static void query() throws InterruptedException {
    Thread.sleep(5);
    if (troubled) {
      RECOVERY.await();
    }
  }

  private static void askUpstream() throws InterruptedException {
    Thread.sleep(troubled ? 2000 : 10);
  }

  private static void draw() throws InterruptedException {
    Thread.sleep(troubled ? 1000 : 10);
  }

  private static void with(Semaphore limit, long timeout, Stage.Work work) throws Exception {
    if (limit.tryAcquire(timeout, TimeUnit.MILLISECONDS)) {
      try {
        work.run();
      } finally {
        limit.release();
      }
    }
  }

  /** Its threads take turns at a limit. */
  private static void importAll() {
    for (int i = 0; i < 5000; i++) {
      IMPORTERS.execute(Stage.task(() -> with(DISK, Long.MAX_VALUE, () -> Thread.sleep(100))));
    }
  }

  /** Its one producer is refused most of the time, and tries again. */
  private static void sendAll() throws InterruptedException {
    while (true) {
      if (IN_FLIGHT.tryAcquire(50, TimeUnit.MILLISECONDS)) {
        SENDERS.execute(
            () -> {
              Stage.sleep(700);
              IN_FLIGHT.release();
            });
      }
    }
  }
}
