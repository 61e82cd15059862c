package bench;

import bench.Entrants.Entrant;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.Set;

/** A paired run of a program: one JVM for each setup, taking turns in short slices. */
final class Turns {
  final Paired time = new Paired("%.1f ns");
  final Paired heap = new Paired("%.1f MB");

  Turns(Program program, Set<Setup> setups, int rounds) throws IOException, InterruptedException {
    try (Entrants entrants = new Entrants()) {
      for (Setup setup : setups) {
        Launch worker = Launch.of(Worker.class, program.name(), String.valueOf(rounds));
        entrants.start(setup, worker).jvm().runTo("warm");
      }
      for (int round = 0; round < rounds; round++) {
        for (Entrant entrant : entrants.nextRound()) {
          time.add(entrant.setup(), Double.parseDouble(entrant.jvm().runTo("slice")));
        }
      }
      for (Entrant entrant : entrants.nextRound()) {
        heap.add(entrant.setup(), Double.parseDouble(entrant.jvm().runTo("heap")) / 1e6);
      }
    }
  }
}
