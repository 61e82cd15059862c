package bench;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "scale", description = "Time and heap with few and with many locks and threads.")
final class ScaleCommand implements Callable<Integer> {
  @Option(names = "--setups", split = ",", defaultValue = "plain,holdup", description = Setup.HELP)
  List<Setup> chosen = List.of();

  @Option(
      names = "--only",
      split = ",",
      defaultValue = "locks-1k,locks-1m,semaphores-1k,semaphores-1m,virtual-100,virtual-100k",
      description = "The programs.")
  List<Program> programs = List.of();

  @Option(names = "--rounds", description = "Slices of 150 ms for each JVM.")
  int rounds = 7;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Set<Setup> setups = Setup.withPlain(chosen);
    Table table = new Table("Time per operation as a ratio to plain, and live heap", setups);
    for (Program program : programs) {
      if (program.runsOnThisJdk()) {
        Turns turns = new Turns(program, setups, rounds);
        table.row(program, turns.time::ratio);
        table.row("  heap", turns.heap::difference);
      } else {
        System.out.println(program + " needs JDK 21 or later");
      }
    }
    return 0;
  }
}
