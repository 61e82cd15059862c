package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** What watches a measured JVM, each at its default settings. */
enum Setup {
  PLAIN,
  /** A second plain JVM, whose figures show the noise. */
  PLAIN_AGAIN,
  HOLDUP,
  JFR,
  ASYNC_PROFILER;

  static final String ALL = "plain,plain-again,holdup,jfr,async-profiler";
  static final String HELP = "Any of " + ALL + ". Plain always runs.";

  static Set<Setup> withPlain(Collection<Setup> chosen) {
    Set<Setup> setups = EnumSet.of(PLAIN);
    setups.addAll(chosen);
    return setups;
  }

  /** The JVM's flags. Only Holdup uses the port. */
  String[] flags(int port) throws IOException {
    List<String> flags =
        new ArrayList<>(List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC"));
    flags.addAll(List.of(watcher(port)));
    return flags.toArray(String[]::new);
  }

  /** Only those that add what watches it. */
  String[] watcher(int port) throws IOException {
    List<String> flags =
        switch (this) {
          case PLAIN, PLAIN_AGAIN -> List.of();
          // Exporting all locks lets Watched see quiet ones, and changes nothing that is recorded.
          case HOLDUP ->
              List.of(
                  "-javaagent:" + Launch.AGENT + "=export=all,port=" + port,
                  "-D" + Watched.PORT_PROPERTY + "=" + port);
          case JFR ->
              List.of(
                  "-XX:StartFlightRecording",
                  "-XX:FlightRecorderOptions:repository=" + Scratch.folder());
          case ASYNC_PROFILER ->
              List.of(
                  "-agentpath:%s=start,event=lock,file=%s"
                      .formatted(profiler(), Scratch.folder().resolve("locks.jfr")));
        };
    return flags.toArray(String[]::new);
  }

  private static Path profiler() throws IOException {
    String linux = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
    String name = "libasyncProfiler.so";
    String folder = System.getProperty("os.name").contains("Mac") ? "macos" : linux;
    Path copy = Scratch.folder().resolve(name);
    try (InputStream packed = ClassLoader.getSystemResourceAsStream(folder + "/" + name)) {
      Files.copy(packed, copy, StandardCopyOption.REPLACE_EXISTING);
    }
    return copy;
  }

  @Override
  public String toString() {
    return name().replace('_', '-').toLowerCase(Locale.ROOT);
  }
}
