package programs.stalls;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/**
 * Idle threads, and then one stall after another. Its argument says whether threads are virtual.
 */
@SuppressWarnings({"FutureReturnValueIgnored", "LockNotBeforeTry", "try"})
public final class Queues {
  private static final ReentrantLock TOKEN = new ReentrantLock();
  private static final Semaphore QUOTA = new Semaphore(1);
  private static final Semaphore SLOTS = new Semaphore(2);
  private static final ExecutorService PRICING = Executors.newCachedThreadPool();
  private static boolean virtual;

  private Queues() {}

  public static void main(String[] arguments) throws Exception {
    virtual = Boolean.parseBoolean(arguments[0]);
    HikariDataSource pool = Parts.pool("orders", 2, 0);
    placeOrder(pool);
    Semaphore signal = new Semaphore(0);
    start(() -> signal.acquire());
    start(new CompletableFuture<>()::join);
    start(PRICING.submit(Parts::forever)::get);
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    start(() -> server.accept());
    start(() -> server.accept());
    Stage.sleep(1500);
    Stage.reach("idle");

    ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Stage.start("refresher", () -> refreshToken(silent.getLocalPort()));
    Stage.sleep(200);
    for (int i = 0; i < 12; i++) {
      start(() -> placeOrder(pool));
    }
    Stage.start("exporter", Queues::export);
    Stage.start("leaker", Queues::leak).join();
    Stage.sleep(200);
    start(Queues::beRefused);
    start(Queues::useSlot);
    Stage.sleep(500);
    Stage.reach("stalled");
  }

  private static void start(Stage.Work work) throws ReflectiveOperationException {
    if (virtual) {
      Stage.startVirtual(work);
    } else {
      Stage.start("request", work);
    }
  }

  private static void placeOrder(HikariDataSource pool) throws Exception {
    try (Connection connection = pool.getConnection()) {
      CompletableFuture.supplyAsync(Queues::price, PRICING).thenApply(price -> price + 1).join();
    }
  }

  private static int price() {
    TOKEN.lock();
    TOKEN.unlock();
    return 7;
  }

  private static void refreshToken(int port) throws IOException {
    TOKEN.lock();
    try (Socket upstream = new Socket(InetAddress.getLoopbackAddress(), port)) {
      Stage.check(upstream.getInputStream().read() < 0, "nothing is sent");
    } finally {
      TOKEN.unlock();
    }
  }

  private static void export() throws InterruptedException {
    QUOTA.acquire();
    try {
      Parts.forever();
    } finally {
      QUOTA.release();
    }
  }

  private static void beRefused() {
    while (!QUOTA.tryAcquire()) {
      Stage.sleep(50);
    }
  }

  private static void leak() throws InterruptedException {
    SLOTS.acquire(2);
  }

  private static void useSlot() throws InterruptedException {
    SLOTS.acquire();
    SLOTS.release();
  }
}
