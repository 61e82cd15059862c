package programs.servers;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Threads that repeat some work until they are stopped. Work that throws halts the JVM. */
public final class Load {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final List<Thread> threads = new ArrayList<>();
  private volatile boolean stopped;

  /** One round of a thread's work. */
  interface Work {
    void run() throws Exception;
  }

  /** Starts this many threads, each of which pauses between its rounds. */
  void repeat(String name, int count, Duration pause, Work work) {
    for (int i = 0; i < count; i++) {
      Thread thread = new Thread(() -> loop(pause, work), name + "-" + i);
      threads.add(thread);
      thread.start();
    }
  }

  private void loop(Duration pause, Work work) {
    try {
      while (!stopped) {
        work.run();
        Thread.sleep(pause.toMillis());
      }
    } catch (Exception | AssertionError e) {
      ServerMain.fail(e);
    }
  }

  /** Lets each thread finish its round. An interrupt would close a server's files under it. */
  void stop() throws InterruptedException {
    stopped = true;
    for (Thread thread : threads) {
      thread.join();
    }
  }

  static void await(String what, BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.getAsBoolean()) {
      check(System.nanoTime() - deadline < 0, what);
      Thread.sleep(50);
    }
  }

  static void check(boolean truth, String what) {
    if (!truth) {
      throw new AssertionError("not true: " + what);
    }
  }
}
