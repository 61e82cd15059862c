package bench;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import programs.safety.Crowd;

/** Scrapes a JVM full of waiting threads, and reads the agent's own account. */
@Command(name = "threads", description = "The agent's time and memory as more threads wait.")
final class ThreadsCommand implements Callable<Integer> {
  private static final String ROW = "%-11s%-11s%17s%9s%9s%8s%8s%9s%9s%9s%n";

  /** Before Java 25 a virtual thread that is blocked at a monitor keeps its carrier. */
  private static final int UNPINNED = 25;

  private static final int VIRTUAL = 21;

  private static final int BASE_KB = 48 * 1024;

  /** About twice what a deadlocked virtual thread needs in a plain JVM. */
  private static final int KB_A_THREAD = 6;

  @Option(
      names = "--locks",
      split = ",",
      defaultValue = "semaphore,lock,read_write,block,method",
      description = "What the threads wait for.")
  List<Crowd.Guard> guards = List.of();

  @Option(
      names = "--shapes",
      split = ",",
      defaultValue = "queued,deadlocked",
      description = "How they wait: queued, deadlocked, contended or chained.")
  List<Crowd.Shape> shapes = List.of();

  @Option(names = "--platform", split = ",", defaultValue = "500,5000", description = "0 for none.")
  List<Integer> platform = List.of();

  @Option(
      names = "--virtual",
      split = ",",
      defaultValue = "10000,100000",
      description = "0 for none.")
  List<Integer> virtual = List.of();

  @Option(names = "--seconds", description = "How long to scrape each JVM.")
  int seconds = 12;

  @Option(names = "--every", description = "Seconds between scrapes.")
  int every = 1;

  @Override
  public Integer call() throws IOException, InterruptedException {
    int java = Runtime.version().feature();
    System.out.printf(
        "JDK %s, %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
    System.out.printf(
        ROW, "lock", "shape", "threads", "waiters", "finding", "CPU", "paused", "scrape", "heap",
        "errors");
    for (Crowd.Guard guard : guards) {
      boolean monitor = guard == Crowd.Guard.BLOCK || guard == Crowd.Guard.METHOD;
      for (Crowd.Shape shape : shapes) {
        for (int count : platform) {
          measure(guard, shape, count, "platform");
        }
        for (int count : java >= (monitor ? UNPINNED : VIRTUAL) ? virtual : List.<Integer>of()) {
          measure(guard, shape, count, "virtual");
        }
      }
    }
    return 0;
  }

  private void measure(Crowd.Guard guard, Crowd.Shape shape, int count, String kind)
      throws IOException, InterruptedException {
    if (count == 0) {
      return;
    }
    Launch launch =
        Launch.of(Crowd.class, guard.name(), shape.name(), String.valueOf(count), kind)
            .flags("-Xmx" + (BASE_KB + KB_A_THREAD * count) + "k", "-XX:+ExitOnOutOfMemoryError")
            .options(shape == Crowd.Shape.QUEUED ? "leak=3s" : "");
    Watching watched;
    long heap;
    try (Child jvm = launch.start()) {
      jvm.runTo("started");
      watched = watch(jvm);
      heap = Long.parseLong(jvm.runTo("heap"));
    }
    try (Child plain = launch.withoutAgent().start()) {
      plain.runTo("started");
      // Lets every thread get as far as its wait.
      SECONDS.sleep(1 + count / 50_000);
      heap -= Long.parseLong(plain.runTo("heap"));
    }
    System.out.printf(
        ROW,
        guard,
        shape,
        count + " " + kind,
        "%.0f".formatted(watched.last.sum("holdup_waiters")),
        watched.found < 0 ? "none" : "%.0f s".formatted(watched.found),
        "%.1f%%".formatted(watched.share("holdup_agent_cpu_seconds_total")),
        "%.2f%%".formatted(watched.share("holdup_agent_paused_seconds_total")),
        "%.2f s".formatted(watched.slowest),
        "%+.0f MB".formatted(heap / 1e6),
        "%.0f".formatted(watched.last.sum("holdup_agent_errors_total")));
  }

  /**
   * All in seconds.
   *
   * @param found when the first finding showed, or negative
   * @param length from the first scrape to the last
   */
  private record Watching(Scrape first, Scrape last, double length, double found, double slowest) {
    double share(String counter) {
      return 100 * (last.sum(counter) - first.sum(counter)) / length;
    }
  }

  private Watching watch(Child jvm) throws IOException, InterruptedException {
    long start = System.nanoTime();
    jvm.metrics();
    double slowest = (System.nanoTime() - start) / 1e9;
    // The first scrape loads the exporter, once in a JVM's life. The account starts after that.
    SECONDS.sleep(1);
    Scrape first = jvm.metrics();
    long from = System.nanoTime();
    Scrape last = first;
    double found = -1;
    while (System.nanoTime() - from < SECONDS.toNanos(seconds)) {
      SECONDS.sleep(every);
      long asked = System.nanoTime();
      last = jvm.metrics();
      slowest = Math.max(slowest, (System.nanoTime() - asked) / 1e9);
      if (found < 0 && last.sum("holdup_findings") > 0) {
        found = (System.nanoTime() - start) / 1e9;
      }
    }
    return new Watching(first, last, (System.nanoTime() - from) / 1e9, found, slowest);
  }
}
