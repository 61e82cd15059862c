package programs.loops;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.util.concurrent.DefaultEventExecutorGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.SingleThreadEventExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import programs.Stage;

/**
 * Groups of Netty's threads, each in one kind of trouble or in none. The first argument is a
 * transport. With a second, the queries are brief.
 */
public final class Groups {
  private static final CountDownLatch NEVER = new CountDownLatch(1);
  private static final ReentrantLock RATES = new ReentrantLock();

  private Groups() {}

  public static void main(String[] arguments) throws Exception {
    String transport = arguments[0];
    boolean available =
        switch (transport) {
          case "epoll" -> Epoll.isAvailable();
          case "io_uring" -> Uring.isAvailable();
          default -> true;
        };
    Stage.reach("available", available);

    boolean briefly = arguments.length > 1;
    ServerSocket database = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Socket connection = new Socket(database.getInetAddress(), database.getLocalPort());
    connection.setSoTimeout(briefly ? 30 : 0);
    var queries =
        group(transport, "querying", 1)
            .scheduleWithFixedDelay(
                Stage.task(() -> query(connection)), 0, 20, TimeUnit.MILLISECONDS);

    if (briefly) {
      Stage.reach("querying");
    }

    // None of these is blocked.
    EventExecutor computing = group(transport, "computing", 1).next();
    computing.execute(Groups::compute);
    group(transport, "loading", 1).execute(Stage.task(() -> new SlowLoader().loadClass("Absent")));
    EventLoopGroup closing = group(transport, "closing", 1);
    closing.submit(() -> {}).sync();
    var unused = closing.shutdownGracefully(1, 1, TimeUnit.HOURS);
    EventExecutorGroup workers = new DefaultEventExecutorGroup(1, threads("workers"));
    int queuedForWorkers = blockAndQueue(workers.next(), 3);

    EventLoopGroup stuck = group(transport, "stuck", 3);
    stuck.next().submit(() -> {}).sync();
    int queuedForLoop = blockAndQueue(stuck.next(), 5);

    CountDownLatch locked = new CountDownLatch(1);
    Stage.start("refresher", () -> refresh(locked));
    locked.await();
    group(transport, "chained", 1).execute(Groups::readRates);

    Stage.reach("stuck", queuedForLoop + " " + queuedForWorkers);
    queries.cancel(false);
    database.close();
  }

  /** Returns Netty's own count of the queue. */
  private static int blockAndQueue(EventExecutor member, int tasks) throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    member.execute(Stage.task(() -> awaitReply(begun)));
    begun.await();
    for (int i = 0; i < tasks; i++) {
      member.execute(() -> {});
    }
    return ((SingleThreadEventExecutor) member).pendingTasks();
  }

  private static void awaitReply(CountDownLatch begun) throws InterruptedException {
    begun.countDown();
    NEVER.await();
  }

  private static void refresh(CountDownLatch locked) throws InterruptedException {
    RATES.lock();
    try {
      locked.countDown();
      NEVER.await();
    } finally {
      RATES.unlock();
    }
  }

  private static void readRates() {
    RATES.lock();
    try {
      Stage.check(false, "the refresher keeps the lock");
    } finally {
      RATES.unlock();
    }
  }

  private static void query(Socket connection) throws IOException {
    try {
      Stage.check(connection.getInputStream().read() < 0, "the database says nothing");
    } catch (SocketTimeoutException expected) {
      // It stands for a reply that takes this long.
    }
  }

  private static void compute() {
    long start = System.nanoTime();
    while (System.nanoTime() - start < 1_500_000_000L) {
      Thread.onSpinWait();
    }
  }

  private static final class SlowLoader extends ClassLoader {
    @Override
    protected Class<?> findClass(String name) {
      Stage.sleep(Long.MAX_VALUE);
      return Object.class;
    }
  }

  @SuppressWarnings("deprecation") // Netty 4.1 has only these.
  private static EventLoopGroup group(String transport, String name, int size) {
    return switch (transport) {
      case "epoll" -> new EpollEventLoopGroup(size, threads(name));
      case "io_uring" -> Uring.group(size, threads(name));
      default -> new NioEventLoopGroup(size, threads(name));
    };
  }

  private static ThreadFactory threads(String name) {
    return new DefaultThreadFactory(name, true);
  }

  /** Apart, since Netty 4.1 lacks its classes. */
  private static final class Uring {
    static boolean isAvailable() {
      return IoUring.isAvailable();
    }

    static EventLoopGroup group(int size, ThreadFactory threads) {
      return new MultiThreadIoEventLoopGroup(size, threads, IoUringIoHandler.newFactory());
    }
  }
}
