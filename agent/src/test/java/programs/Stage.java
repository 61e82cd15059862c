package programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** What a program in a child JVM uses to keep step with its test. */
public final class Stage {
  private static final BufferedReader TEST =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  /** Work that may throw. */
  public interface Work {
    void run() throws Exception;
  }

  private Stage() {}

  /** Tells the test that the program is here, with a value, and waits until it may go on. */
  public static void reach(String point, Object value) {
    System.out.println("@" + point + " " + value);
    try {
      if (TEST.readLine() == null) {
        Runtime.getRuntime().halt(2);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void reach(String point) {
    reach(point, "");
  }

  /** Starts a daemon thread. If the work throws, the JVM halts with status 3. */
  public static Thread start(String name, Work work) {
    Thread thread = new Thread(task(work), name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** The same on a virtual thread, by reflection: the tests are compiled for Java 17. */
  public static Thread startVirtual(Work work) throws ReflectiveOperationException {
    return (Thread)
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task(work));
  }

  public static Runnable task(Work work) {
    return () -> {
      try {
        work.run();
      } catch (Exception | AssertionError e) {
        throw halt(e);
      }
    };
  }

  private static AssertionError halt(Throwable cause) {
    cause.printStackTrace(System.err);
    Runtime.getRuntime().halt(3);
    return new AssertionError(cause);
  }

  /** Runs the work on this many threads at once, and waits for them. */
  public static void together(int threads, Work work) throws InterruptedException {
    CountDownLatch gate = new CountDownLatch(threads);
    List<Thread> team = new ArrayList<>();
    for (int i = 0; i < threads; i++) {
      team.add(
          start(
              "worker-" + i,
              () -> {
                gate.countDown();
                gate.await();
                work.run();
              }));
    }
    for (Thread member : team) {
      member.join();
    }
  }

  /** Sleeps, and returns the seconds that it really took. */
  public static double sleep(long millis) {
    long before = System.nanoTime();
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw halt(e);
    }
    return (System.nanoTime() - before) / 1e9;
  }

  /** Fails the program unless something that it can see for itself is true. */
  public static void check(boolean truth, String what) {
    if (!truth) {
      throw halt(new AssertionError(what));
    }
  }
}
