package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs {@link HotPath} under JMH, all setups of one benchmark in a row. */
@Command(name = "hot-path", description = "Uncontended operations, under JMH.")
final class HotPathCommand implements Callable<Integer> {
  private static final TimeValue ITERATION = TimeValue.milliseconds(250);

  /** Medians of the iterations, since the last one also allocates for the check. */
  private record Cost(double nanos, double bytes) {}

  @Mixin Lineup lineup = new Lineup(2);

  @Option(
      names = "--only",
      split = ",",
      defaultValue = "block,method,lock,semaphore,newLock,newSemaphore",
      description = "The benchmarks.")
  List<String> benchmarks = List.of();

  @Option(names = "--iterations", description = "Of 250 ms each, and as many to warm up.")
  int iterations = 5;

  @Override
  public Integer call() throws IOException, RunnerException {
    Table table = lineup.table("Time as a ratio to plain, and bytes allocated, per operation");
    for (String benchmark : benchmarks) {
      Figures nanos = Figures.inPasses("%.1f ns", Setup.PLAIN);
      Figures bytes = Figures.inPasses("%.1f B", Setup.PLAIN);
      for (Setup setup : lineup.starts()) {
        try (Entrants files = new Entrants()) {
          Cost cost = measure(benchmark, setup, files.newFolder());
          nanos.add(setup, cost.nanos);
          bytes.add(setup, cost.bytes);
        }
      }
      table.row(benchmark, nanos::ratio);
      table.row("  allocated", bytes::mean);
    }
    return 0;
  }

  private Cost measure(String benchmark, Setup setup, Path folder)
      throws IOException, RunnerException {
    RunResult result =
        new Runner(
                new OptionsBuilder()
                    .include(HotPath.class.getName() + "." + benchmark + "$")
                    .jvmArgs(setup.flags(Launch.freePort(), folder))
                    .forks(1)
                    .warmupIterations(iterations)
                    .warmupTime(ITERATION)
                    .measurementIterations(iterations)
                    .measurementTime(ITERATION)
                    .addProfiler(GCProfiler.class)
                    .shouldFailOnError(true)
                    .output(Scratch.folder().resolve(benchmark + "-" + setup + ".log").toString())
                    .build())
            .runSingle();
    return new Cost(
        result.getPrimaryResult().getStatistics().getPercentile(50),
        Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
            .getStatistics()
            .getPercentile(50));
  }
}
