package bench;

import dev.holdup.testkit.Child;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * One measured JVM.
 *
 * @param port Holdup's, if the JVM has it
 */
record Entrant(Setup setup, Child jvm, int port) {
  private static final int QUIET_MILLIS = 60;
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");

  double cpuSeconds() {
    ProcessHandle process =
        ProcessHandle.of(jvm.pid())
            .orElseThrow(() -> new IllegalStateException("A JVM of " + setup + " has ended"));
    return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
  }

  /** The part of {@link #cpuSeconds} that the JIT's threads used. */
  double compilerSeconds() throws IOException {
    double seconds = 0;
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(proc().resolve("task"))) {
      for (Path thread : threads) {
        try {
          if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
            String nanos = Files.readString(thread.resolve("schedstat")).split(" ", 2)[0];
            seconds += Long.parseLong(nanos) / 1e9;
          }
        } catch (IOException endedMeanwhile) {
          // Pools let their idle threads go.
        }
      }
    }
    return seconds;
  }

  double residentMegabytes() throws IOException {
    String status = Files.readString(proc().resolve("status"));
    return Long.parseLong(RESIDENT.matcher(status).results().findFirst().orElseThrow().group(1))
        * 1024
        / 1e6;
  }

  private Path proc() {
    return Path.of("/proc", Long.toString(jvm.pid()));
  }

  /** Waits until its compilers have caught up, so that they take nothing from the next JVM. */
  void settle() throws InterruptedException {
    double before;
    do {
      before = cpuSeconds();
      Thread.sleep(QUIET_MILLIS);
    } while (cpuSeconds() - before > QUIET_MILLIS / 2e3);
  }
}
