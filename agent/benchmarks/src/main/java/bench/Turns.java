package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Runs a program in JVMs that take turns in short slices. */
final class Turns {
  record Result(Figures warmUp, Figures time, Figures heap) {}

  @Option(names = "--rounds", description = "Measured slices for each JVM.")
  int rounds;

  @Option(names = "--slice", description = "Milliseconds of a slice.")
  int slice = 100;

  @Option(names = "--warm-up", description = "Seconds for each JVM. Each program has a default.")
  @Nullable Double warmUp;

  @Option(names = "--age", description = "The warm-up as a whole lasts at least so many seconds.")
  int age;

  Turns(int rounds) {
    this.rounds = rounds;
  }

  /** They warm up in turns too: a JVM's compilers go on while it rests, which favours the first. */
  Result run(Program program, Lineup lineup) throws IOException, InterruptedException {
    double millis = warmUp == null ? program.warmUpMillis : warmUp * 1000;
    int early = 1 + (int) (Math.max(millis, age * 1e3 / lineup.starts().size()) / slice);
    Result result =
        new Result(
            Figures.together("%.1f ns"), Figures.together("%.1f ns"), Figures.together("%.1f MB"));
    try (Entrants entrants = new Entrants()) {
      for (Setup setup : lineup.starts()) {
        String slices = String.valueOf(early + rounds);
        entrants.start(
            setup, Launch.of(Worker.class, program.name(), slices, String.valueOf(slice)));
      }
      for (Entrant entrant : entrants.all()) {
        entrant.jvm().runTo("ready");
      }
      for (int round = -early; round < rounds; round++) {
        for (Entrant entrant : entrants.nextRound()) {
          double nanos = Double.parseDouble(entrant.jvm().runTo("slice"));
          (round < 0 ? result.warmUp : result.time).add(entrant, nanos);
        }
      }
      for (Entrant entrant : entrants.all()) {
        result.heap.add(entrant, Double.parseDouble(entrant.jvm().runTo("heap")) / 1e6);
      }
      entrants.requireWatched();
    }
    return result;
  }
}
