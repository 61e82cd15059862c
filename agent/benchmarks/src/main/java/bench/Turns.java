package bench;

import bench.Entrants.Entrant;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.Set;

/** A paired run of a program: one JVM for each setup, taking turns in short slices. */
final class Turns {
  final Paired time = new Paired("%.1f ns");
  final Paired heap = new Paired("%.1f MB");

  /** They warm up in turns too: a JVM's compilers go on while it rests, which favours the first. */
  Turns(Program program, Set<Setup> setups, int rounds) throws IOException, InterruptedException {
    int warmUp = program.warmUpMillis / Worker.SLICE_MILLIS;
    try (Entrants entrants = new Entrants()) {
      for (Setup setup : setups) {
        Launch worker = Launch.of(Worker.class, program.name(), String.valueOf(warmUp + rounds));
        entrants.start(setup, worker).jvm().runTo("ready");
      }
      for (int round = -warmUp; round < rounds; round++) {
        for (Entrant entrant : entrants.nextRound()) {
          double nanos = Double.parseDouble(entrant.jvm().runTo("slice"));
          if (round >= 0) {
            time.add(entrant.setup(), nanos);
          }
        }
      }
      for (Entrant entrant : entrants.nextRound()) {
        heap.add(entrant.setup(), Double.parseDouble(entrant.jvm().runTo("heap")) / 1e6);
      }
    }
  }
}
