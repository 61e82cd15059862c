package bench;

import dev.holdup.micrometer.HoldupMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import programs.Stage;

/**
 * The JVM that {@code scrape} asks. It has one semaphore, or else a crowd at each method of the
 * class that it is given. Each time that it is let go on, it times a scrape of its own registry.
 */
public final class Crowded {
  private static final Semaphore ONLY = new Semaphore(1);

  /** As many frames as a call path of the profile keeps. */
  private static final int DEPTH = 64;

  private Crowded() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      Stage.together(2, Crowded::borrow);
      // The port opens up to five seconds late.
      Stage.sleep(5500);
    } else {
      crowd(List.of(Class.forName(arguments[0]).getDeclaredMethods()));
    }
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    // Loads the registry's own classes, which are no part of the binder's first scrape.
    registry.timer("own");
    registry.scrape();
    new HoldupMetrics().bindTo(registry);
    Stage.reach("full");
    while (true) {
      long start = System.nanoTime();
      Stage.check(registry.scrape().contains("holdup_acquisitions_total"), "the binder has series");
      Stage.reach("scraped", (System.nanoTime() - start) / 1e6);
    }
  }

  private static void borrow() throws InterruptedException {
    ONLY.acquire();
    try {
      Stage.sleep(200);
    } finally {
      ONLY.release();
    }
  }

  /** Leaves past incidents, many call paths and findings, and then stalls that stay. */
  private static void crowd(List<Method> locks) throws InterruptedException {
    for (int from = 0; from < 40; from += 10) {
      together(locks.subList(from, from + 10), 25, 120);
    }
    for (int i = 0; i < 8; i++) {
      together(locks, 3, 100);
    }
    together(locks, 1, 0);
    Stage.start("stall", () -> together(locks.subList(0, 1), 400, Integer.MAX_VALUE));
    Stage.start("holds", () -> together(locks.subList(1, 10), 5, Integer.MAX_VALUE));
    Stage.sleep(4000);
  }

  private static void together(List<Method> locks, int each, long holdMillis)
      throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Stage.together(
        locks.size() * each,
        () -> descend(DEPTH, locks.get(next.getAndIncrement() / each), holdMillis));
  }

  /** Gives each call a path of its own. */
  private static void descend(int depth, Method lock, long holdMillis) throws Exception {
    if (depth <= 0) {
      lock.invoke(null, holdMillis);
    } else if (ThreadLocalRandom.current().nextBoolean()) {
      descend(depth - 1, lock, holdMillis);
    } else {
      detour(depth - 1, lock, holdMillis);
    }
  }

  private static void detour(int depth, Method lock, long holdMillis) throws Exception {
    descend(depth - 1, lock, holdMillis);
  }
}
