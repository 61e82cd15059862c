package bench;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The running JVMs of one comparison, one for each setup. */
final class Entrants implements AutoCloseable {
  /** The port is Holdup's, in the JVM that has it. */
  record Entrant(Setup setup, Child jvm, int port) {
    Duration cpu() {
      return ProcessHandle.of(jvm.pid()).orElseThrow().info().totalCpuDuration().orElseThrow();
    }
  }

  private final List<Entrant> all = new ArrayList<>();

  Entrant start(Setup setup, Launch launch) throws IOException {
    int port = Launch.freePort();
    Entrant entrant =
        new Entrant(setup, launch.withoutAgent().flags(setup.flags(port)).start(), port);
    all.add(entrant);
    return entrant;
  }

  /** In another order each time. */
  List<Entrant> nextRound() {
    Collections.rotate(all, 1);
    return all;
  }

  @Override
  public void close() throws IOException {
    for (Entrant entrant : all) {
      entrant.jvm.close();
    }
  }
}
