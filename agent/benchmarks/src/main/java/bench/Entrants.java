package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** The running JVMs of one comparison. Closing it ends them, and removes their files. */
final class Entrants implements AutoCloseable {
  private final Path folder = Files.createTempDirectory(Scratch.folder(), "run");
  private final List<Entrant> all = new ArrayList<>();
  private int round;

  Entrants() throws IOException {}

  Path newFolder() throws IOException {
    return Files.createTempDirectory(folder, "jvm");
  }

  Entrant start(Setup setup, Launch launch) throws IOException {
    int port = Launch.freePort();
    Entrant entrant =
        new Entrant(
            setup, launch.withoutAgent().flags(setup.flags(port, newFolder())).start(), port);
    all.add(entrant);
    return entrant;
  }

  /** In the order of their starts. */
  List<Entrant> all() {
    return List.copyOf(all);
  }

  /**
   * The order rotates, and runs backwards every other round: a steady drift then cancels, and no
   * JVM always follows the same one.
   */
  List<Entrant> nextRound() {
    List<Entrant> order = new ArrayList<>(all);
    Collections.rotate(order, round / 2);
    if (round++ % 2 == 1) {
      Collections.reverse(order);
    }
    return order;
  }

  void requireWatched() throws IOException {
    for (Entrant entrant : all) {
      if (entrant.setup().agent() != null) {
        Watched.require(entrant.port());
      }
    }
  }

  /** Measures for so many seconds, after a quarter as many in which they come to rest. */
  Figures idleCpu(int seconds) throws InterruptedException {
    Thread.sleep(seconds * 250L);
    double[] before = all.stream().mapToDouble(Entrant::cpuSeconds).toArray();
    Thread.sleep(seconds * 1000L);
    Figures percent = Figures.together("%.2f%%");
    for (int i = 0; i < before.length; i++) {
      percent.add(all.get(i), 100 * (all.get(i).cpuSeconds() - before[i]) / seconds);
    }
    return percent;
  }

  Figures residentMemory() throws IOException {
    Figures megabytes = Figures.together("%.0f MB");
    for (Entrant entrant : all) {
      megabytes.add(entrant, entrant.residentMegabytes());
    }
    return megabytes;
  }

  void endAll() throws IOException {
    for (Entrant entrant : all) {
      entrant.jvm().close();
    }
    all.clear();
  }

  @Override
  public void close() throws IOException {
    endAll();
    FileSystemUtils.deleteRecursively(folder);
  }
}
