package bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import org.openjdk.jmh.util.ListStatistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times each interface as its user sees it. No other setup has anything to compare. */
@Command(
    name = "scrape",
    description = "The routes, the binder and the commands, small and large, and the extension.")
final class ScrapeCommand implements Callable<Integer> {
  private static final int CAP = 50;
  private static final List<String> ROUTES =
      List.of("/metrics", "/api/report", "/page/history", "/api/profile");

  /** A name comes from the code, so each lock needs a field. A hold of 0 makes a finding. */
  private static final String PAIR =
      """
      static final Semaphore permits# = new Semaphore(1);
      static final ReentrantLock lock# = new ReentrantLock();
      public static void permits#(long millis) throws Exception {
        if (millis == 0) permits#.release();
        permits#.acquire();
        try { Thread.sleep(millis); } finally { permits#.release(); }
      }
      public static void lock#(long millis) throws Exception {
        lock#.lock();
        try { Thread.sleep(millis); } finally { lock#.unlock(); }
      }
      """;

  @Option(names = "--scrapes", description = "How many calls to time after the first.")
  int scrapes = 20;

  @Option(names = "--every", description = "Milliseconds between two calls.")
  int every = 250;

  @Override
  public Integer call() throws Exception {
    time("Small", Launch.of(Crowded.class));
    time(
        "Large",
        Launch.of(Crowded.class, "Names")
            .classPath(compileNames())
            .flags("-Xmx1g")
            .options("leak=2s,stall=1s"));
    for (boolean watched : List.of(false, true)) {
      heading(watched ? "Tests under the extension" : "Tests without it");
      Launch suite = Launch.of(Suite.class).withoutAgent().classPath(Launch.AGENT);
      String output =
          run(suite.flags("-Djunit.jupiter.extensions.autodetection.enabled=" + watched));
      for (String test : List.of("trivial ", "pool ")) {
        row(
            test,
            output
                .lines()
                .filter(line -> line.startsWith(test))
                .map(line -> Double.valueOf(line.substring(test.length())))
                .toList());
      }
    }
    return 0;
  }

  private void time(String size, Launch launch) throws Exception {
    try (Child jvm = launch.start()) {
      jvm.runTo("full");
      // Starts this JVM's HTTP client, which is no part of the first scrape.
      jvm.get("/");
      heading(size);
      for (String route : ROUTES) {
        repeat(route, scrapes, () -> millis(() -> jvm.get(route)));
      }
      repeat("binder", scrapes, () -> Double.valueOf(jvm.runTo("scraped")));
      for (String command : List.of("report", "top --interval 0.1")) {
        Launch words =
            Launch.command("-jar", Launch.AGENT.toString())
                .arguments((command + ' ' + jvm.pid()).split(" "))
                .withoutAgent();
        repeat(command, scrapes / 4, () -> millis(() -> run(words)));
      }
      describe(jvm);
    }
  }

  private static void describe(Child jvm) throws IOException {
    Scrape scrape = jvm.metrics();
    JsonObject report = jvm.report();
    System.out.printf("It had %d series", scrape.seriesCount());
    for (String list : List.of("locks", "findings", "incidents", "stalls")) {
      System.out.printf(", %d %s", report.getAsJsonArray(list).size(), list);
    }
    System.out.printf(", %d waiters' paths", jvm.get("/api/profile").lines().count());
    for (String route : ROUTES) {
      System.out.printf(", %d kB at %s", jvm.get(route).length() / 1000, route);
    }
    System.out.println();
  }

  private static String run(Launch launch) throws IOException, InterruptedException {
    try (Child jvm = launch.start()) {
      assertThat(jvm.finish()).as(jvm.stderr()).isZero();
      return jvm.stdout();
    }
  }

  private static double millis(Callable<?> call) throws Exception {
    long start = System.nanoTime();
    call.call();
    return (System.nanoTime() - start) / 1e6;
  }

  private void repeat(String name, int later, Callable<Double> timed) throws Exception {
    List<Double> millis = new ArrayList<>();
    for (int i = 0; i <= later; i++) {
      Thread.sleep(every);
      millis.add(timed.call());
    }
    row(name, millis);
  }

  private static void heading(String title) {
    System.out.printf("%n%-30s%10s%10s%10s%n", title + ", ms", "first", "median", "95th");
  }

  private static void row(String name, List<Double> millis) {
    ListStatistics later = new ListStatistics();
    millis.stream().skip(1).forEach(later::addValue);
    System.out.printf(
        "%-30s%10.1f%10.1f%10.1f%n",
        name, millis.get(0), later.getPercentile(50), later.getPercentile(95));
  }

  private static Path compileNames() throws IOException {
    StringBuilder source =
        new StringBuilder(
            "import java.util.concurrent.*; import java.util.concurrent.locks.*; public class Names {");
    for (int i = 0; i < CAP + 10; i++) {
      source.append(PAIR.replace("#", String.valueOf(i)));
    }
    Path file = Files.writeString(Scratch.folder().resolve("Names.java"), source + "}");
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, file.toString())).as("javac's status").isZero();
    return Scratch.folder();
  }
}
