package dev.holdup.queues;

import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** Starts programs on a version of a library, and reads their reports. */
final class Children {
  private Children() {}

  /** The version is {@code newest}, or one that the build has copied. */
  static Launch launch(Class<?> program, String artifact, String version) {
    Path older = Path.of(System.getProperty("test.libs"), artifact + "-" + version + ".jar");
    return Launch.brief(program)
        .classPath(
            Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(
                    jar -> !jar.endsWith("classes") && !jar.endsWith(Launch.AGENT.getFileName()))
                .map(
                    jar ->
                        !version.equals("newest")
                                && jar.toString().matches(".*" + artifact + "-\\d[^/]*")
                            ? older
                            : jar)
                .toArray(Path[]::new));
  }

  /** The entries of one of the report's lists, as text. */
  static List<String> listed(Child jvm, String list) throws IOException {
    return jvm.report().getAsJsonArray(list).asList().stream().map(Object::toString).toList();
  }
}
