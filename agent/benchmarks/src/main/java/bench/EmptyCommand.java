package bench;

import bench.Entrants.Entrant;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "empty", description = "A program that does nothing: its run, and its rest.")
final class EmptyCommand implements Callable<Integer> {
  @Option(names = "--setups", split = ",", defaultValue = Setup.ALL, description = Setup.HELP)
  List<Setup> chosen = List.of();

  @Option(names = "--rounds", description = "Runs of each JVM.")
  int rounds = 15;

  @Option(names = "--seconds", description = "Of rest to measure, after a quarter as many.")
  int seconds = 60;

  /** Given an argument, it rests until its input ends. */
  public static final class Empty {
    private Empty() {}

    public static void main(String[] arguments) throws IOException {
      if (arguments.length > 0) {
        System.in.readAllBytes();
      }
    }
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Set<Setup> setups = Setup.withPlain(chosen);
    Table table = new Table("Plain's figure, and what the others add", setups);
    copyProgram();
    Paired runs = runs(setups);
    table.row("run", runs::difference);
    if (setups.contains(Setup.JFR)) {
      table.row(
          "  as a share of JFR's",
          one -> "%.2f".formatted(runs.added(one) / runs.added(Setup.JFR)));
    }
    table.row("idle CPU, of one core", rest(setups)::difference);
    return 0;
  }

  /**
   * It runs from a folder: this jar names some hundred others, which the JVM would search for any
   * agent.
   */
  private static void copyProgram() throws IOException {
    String name = Empty.class.getName().replace('.', '/') + ".class";
    Path copy = folder().resolve(name);
    Files.createDirectories(copy.getParent());
    try (InputStream bytes = ClassLoader.getSystemResourceAsStream(name)) {
      Files.copy(bytes, copy, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private static Path folder() throws IOException {
    return Scratch.folder().resolve("empty");
  }

  private static Launch empty() throws IOException {
    return Launch.command(Empty.class.getName()).classPath(folder());
  }

  /** With the default heap, since touching a large one would take longer than the program. */
  private Paired runs(Set<Setup> setups) throws IOException, InterruptedException {
    Paired millis = new Paired("%.0f ms");
    for (int round = 0; round < rounds; round++) {
      for (Setup setup : setups) {
        Launch launch = empty().withoutAgent().flags(setup.watcher(Launch.freePort()));
        long start = System.nanoTime();
        try (Child jvm = launch.start()) {
          if (jvm.finish() != 0
              || (setup == Setup.HOLDUP && !jvm.stderr().contains("is watching"))) {
            throw new IllegalStateException(setup + " failed: " + jvm.stderr());
          }
          millis.add(setup, (System.nanoTime() - start) / 1e6);
        }
      }
    }
    return millis;
  }

  private Paired rest(Set<Setup> setups) throws IOException, InterruptedException {
    Paired percent = new Paired("%.2f %%");
    try (Entrants entrants = new Entrants()) {
      for (Setup setup : setups) {
        entrants.start(setup, empty().arguments("rest"));
      }
      Thread.sleep(seconds * 250L);
      Map<Setup, Duration> before = new EnumMap<>(Setup.class);
      entrants.nextRound().forEach(entrant -> before.put(entrant.setup(), entrant.cpu()));
      Thread.sleep(seconds * 1000L);
      for (Entrant entrant : entrants.nextRound()) {
        Duration used = entrant.cpu().minus(Objects.requireNonNull(before.get(entrant.setup())));
        percent.add(entrant.setup(), used.toMillis() / 10.0 / seconds);
      }
    }
    return percent;
  }
}
