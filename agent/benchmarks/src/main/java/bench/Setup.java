package bench;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What watches a measured JVM.
 *
 * @param agent the jar, if it is a build of Holdup
 * @param options that agent's, apart from its port
 */
record Setup(String name, @Nullable Path agent, String options) {
  static final Setup PLAIN = new Setup("plain", null, "");
  static final Setup HOLDUP = new Setup("holdup", Launch.AGENT, "");
  static final Setup HOLDUP_FULL = new Setup("holdup-full", Launch.AGENT, "detail=full");
  static final Setup JFR = new Setup("jfr", null, "");
  static final Setup ASYNC_PROFILER = new Setup("async-profiler", null, "");
  static final List<Setup> KNOWN = List.of(PLAIN, HOLDUP, HOLDUP_FULL, JFR, ASYNC_PROFILER);

  /** The JVM's flags. Only Holdup uses the port. Whatever it writes goes into the folder. */
  String[] flags(int port, Path folder) throws IOException {
    List<String> flags =
        new ArrayList<>(List.of("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch", "-XX:+UseG1GC"));
    flags.addAll(List.of(watcher(port, folder)));
    return flags.toArray(String[]::new);
  }

  /** The same with the default heap. */
  String[] watcher(int port, Path folder) throws IOException {
    List<String> flags = new ArrayList<>(List.of("-Djava.io.tmpdir=" + folder));
    if (agent != null) {
      flags.add("-javaagent:" + agent + "=" + optionsWith(port));
      flags.add("-D" + Watched.PORT_PROPERTY + "=" + port);
    } else if (equals(JFR)) {
      flags.add("-XX:StartFlightRecording");
    } else if (equals(ASYNC_PROFILER)) {
      flags.add(
          "-agentpath:%s=start,event=lock,file=%s"
              .formatted(profiler(folder), folder.resolve("locks.jfr")));
    }
    return flags.toArray(String[]::new);
  }

  String optionsWith(int port) {
    return "port=" + port + (options.isEmpty() ? "" : "," + options);
  }

  private static Path profiler(Path folder) throws IOException {
    String linux = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
    String name = "libasyncProfiler.so";
    String platform = System.getProperty("os.name").contains("Mac") ? "macos" : linux;
    Path copy = folder.resolve(name);
    try (InputStream packed = ClassLoader.getSystemResourceAsStream(platform + "/" + name)) {
      Files.copy(packed, copy);
    }
    return copy;
  }

  @Override
  public String toString() {
    return name;
  }
}
