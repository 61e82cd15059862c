package bench;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "programs", description = "Whole programs, in JVMs that take turns.")
final class ProgramsCommand implements Callable<Integer> {
  @Option(names = "--setups", split = ",", defaultValue = Setup.ALL, description = Setup.HELP)
  List<Setup> chosen = List.of();

  @Option(
      names = "--only",
      split = ",",
      defaultValue =
          "one-lock,hikari-h2,hikari-borrow,pool2-borrow,guava-put,caffeine-put,tasks,stamped",
      description = "The programs.")
  List<Program> programs = List.of();

  @Option(names = "--rounds", description = "Slices of 150 ms for each JVM.")
  int rounds = 24;

  @Option(names = "--starved", description = "With another process that wants every core.")
  boolean starved;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Set<Setup> setups = Setup.withPlain(chosen);
    Table table = new Table("Time per operation as a ratio to plain: median (quartiles)", setups);
    try (Child hog = starved ? Launch.of(Hog.class).withoutAgent().start() : null) {
      if (hog != null) {
        hog.runTo("spinning");
      }
      for (Program program : programs) {
        table.row(program, new Turns(program, setups, rounds).time::ratio);
      }
    }
    return 0;
  }
}
