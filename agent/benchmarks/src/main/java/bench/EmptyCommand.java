package bench;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "empty", description = "A program that does nothing: its run, and its rest.")
final class EmptyCommand implements Callable<Integer> {
  @Mixin Lineup lineup = new Lineup(10);

  @Option(names = "--seconds", description = "Of rest to measure, after a quarter as many; or 0.")
  int seconds = 20;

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
    Table table = lineup.table("Plain's figure, and what the others add");
    copyProgram();
    try (Entrants entrants = new Entrants()) {
      Figures runs = runs(entrants);
      table.row("run", runs::difference);
      if (lineup.setups().contains(Setup.JFR)) {
        table.row("  as a share of JFR's", one -> runs.share(one, Setup.JFR));
      }
      if (seconds > 0) {
        for (Setup setup : lineup.starts().subList(0, resting())) {
          entrants.start(setup, empty().arguments("rest")).settle();
        }
        table.row("idle CPU, of one core", entrants.idleCpu(seconds)::difference);
        entrants.requireWatched();
      }
    }
    return 0;
  }

  /** Each has a large heap, so no more than three of a setup rest. */
  private int resting() {
    return Math.min(lineup.jvms, 3) * lineup.setups().size();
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
  private Figures runs(Entrants files) throws IOException, InterruptedException {
    Figures millis = Figures.inPasses("%.0f ms", Setup.PLAIN);
    for (Setup setup : lineup.starts()) {
      Launch launch =
          empty().withoutAgent().flags(setup.watcher(Launch.freePort(), files.newFolder()));
      long start = System.nanoTime();
      try (Child jvm = launch.start()) {
        if (jvm.finish() != 0 || (setup.agent() != null && !jvm.stderr().contains("is watching"))) {
          throw new IllegalStateException(setup + " failed: " + jvm.stderr());
        }
        millis.add(setup, (System.nanoTime() - start) / 1e6);
      }
    }
    return millis;
  }
}
