package bench;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "programs", description = "Whole programs, in JVMs that take turns.")
final class ProgramsCommand implements Callable<Integer> {
  @Mixin Lineup lineup = new Lineup(3);
  @Mixin Turns turns = new Turns(20);

  @Option(
      names = "--only",
      split = ",",
      defaultValue =
          "one-lock,hikari-h2,hikari-borrow,pool2-borrow,guava-put,caffeine-put,logback-line,"
              + "tasks,stamped",
      description = "The programs.")
  List<Program> programs = List.of();

  @Option(names = "--starved", description = "With another process that wants every core.")
  boolean starved;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table = lineup.table("Time per operation as a ratio to plain");
    try (Child hog = starved ? Launch.of(Hog.class).withoutAgent().start() : null) {
      if (hog != null) {
        hog.runTo("spinning");
      }
      for (Program program : programs) {
        Turns.Result result = turns.run(program, lineup);
        table.row(program, result.time()::ratio);
        table.row("  each JVM", result.time()::each);
        table.row("  warm-up", result.warmUp()::ratio);
      }
    }
    return 0;
  }
}
