package sample.trial;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** What watches the sample while it is measured, each at its default settings. */
enum Setup {
  PLAIN,
  /** A second plain JVM, whose figures show the noise. */
  PLAIN_AGAIN,
  HOLDUP,
  JFR,
  ASYNC_PROFILER;

  String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static Setup named(String id) {
    for (Setup setup : values()) {
      if (setup.id().equalsIgnoreCase(id.strip())) {
        return setup;
      }
    }
    throw new IllegalArgumentException(
        "No setup is called '"
            + id
            + "'. There are: plain, plain-again, holdup, jfr, async-profiler");
  }

  /** Adds this setup's flags. Whatever it writes goes into {@code folder}. */
  Launch applyTo(Launch launch, Path folder) {
    return switch (this) {
      case PLAIN, PLAIN_AGAIN -> launch.withoutAgent();
      case HOLDUP -> launch;
      case JFR -> launch.withoutAgent().flags("-XX:StartFlightRecording");
      case ASYNC_PROFILER ->
          launch
              .withoutAgent()
              .flags(
                  "-agentpath:%s=start,event=lock,file=%s"
                      .formatted(unpackProfiler(folder), folder.resolve("locks.jfr")));
    };
  }

  private static Path unpackProfiler(Path folder) {
    String platform =
        System.getProperty("os.name").startsWith("Mac")
            ? "macos"
            : System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
    Path library = folder.resolve("libasyncProfiler.so");
    try (InputStream bytes =
        Setup.class.getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
      Files.copy(bytes, library);
      return library;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
