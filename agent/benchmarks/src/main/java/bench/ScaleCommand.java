package bench;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "scale", description = "Time and heap with few and with many locks and threads.")
final class ScaleCommand implements Callable<Integer> {
  @Mixin Lineup lineup = new Lineup(3, Setup.PLAIN, Setup.HOLDUP);
  @Mixin Turns turns = new Turns(10);

  @Option(
      names = "--only",
      split = ",",
      defaultValue = "locks-1k,locks-1m,semaphores-1k,semaphores-1m,virtual-100,virtual-100k",
      description = "The programs.")
  List<Program> programs = List.of();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table = lineup.table("Time per operation as a ratio to plain, and live heap");
    for (Program program : programs) {
      if (program.runsOnThisJdk()) {
        Turns.Result result = turns.run(program, lineup);
        table.row(program, result.time()::ratio);
        table.row("  each JVM", result.time()::each);
        table.row("  heap", result.heap()::difference);
      } else {
        System.out.println(program + " needs JDK 21 or later");
      }
    }
    return 0;
  }
}
