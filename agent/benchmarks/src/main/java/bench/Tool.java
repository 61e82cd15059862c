package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** Runs another program to its end. */
final class Tool {
  private Tool() {}

  /** Returns what it printed, and fails if it does. */
  static String run(List<String> command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(
          "%s ended with %d:%n%s".formatted(command, process.exitValue(), output));
    }
    return output;
  }
}
