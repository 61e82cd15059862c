package dev.holdup.cli.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** One process's entry in Linux's {@code /proc}. Reading it does nothing to the process. */
public record Proc(Path entry) {
  static final Proc SELF = new Proc(Path.of("/proc/self"));

  /** What a pipe holds by default. It is filled by pages, and the end of each may stay empty. */
  private static final int PIPE_BYTES = 65_536;

  private static final int PAGE_BYTES = 4096;
  private static final int FILE_TYPE = 0xF000;
  private static final int PIPE = 0x1000;

  /** If nothing is read from a full pipe for this long, its reader is stuck and not just busy. */
  private static final long STALL_NANOS = 500_000_000;

  static Proc of(long pid) {
    return new Proc(Path.of("/proc", Long.toString(pid)));
  }

  static String text(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  /** The words of a line of {@code status}; none if this kernel has no such line. */
  List<String> status(String key) throws IOException {
    return text(entry.resolve("status"))
        .lines()
        .filter(line -> line.startsWith(key + ":"))
        .map(line -> words(line.substring(key.length() + 1)))
        .findFirst()
        .orElse(List.of());
  }

  public static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1));
  }

  /** The effective user id. */
  String user() throws IOException {
    return status("Uid").get(1);
  }

  /** The items of {@code cmdline} or {@code environ}. */
  List<String> items(String file) throws IOException {
    return List.of(text(entry.resolve(file)).split("\0", 0));
  }

  /** The path of a library that the process has loaded, as the process sees it. */
  Optional<Path> library(String fileName) throws IOException {
    return text(entry.resolve("maps"))
        .lines()
        .filter(line -> line.contains("/" + fileName))
        .map(line -> Path.of(line.substring(line.indexOf('/'))))
        .findFirst();
  }

  /** Whether stderr is a pipe that is full to its last page, and stays so. Nothing is read. */
  boolean isStderrFull() {
    Path stderr = entry.resolve("fd/2");
    try {
      if (((Integer) Files.getAttribute(stderr, "unix:mode") & FILE_TYPE) != PIPE) {
        return false;
      }
      try (FileInputStream pipe = new FileInputStream(stderr.toFile())) {
        int unread = pipe.available();
        if (unread <= PIPE_BYTES - PAGE_BYTES || unread > PIPE_BYTES) {
          return false;
        }
        LockSupport.parkNanos(STALL_NANOS);
        return pipe.available() == unread;
      }
    } catch (IOException closedOrAnotherUsers) {
      return false;
    }
  }

  /** The file that the process sees under this path, which differs in a container. */
  Path view(Path path) {
    return path.isAbsolute()
        ? entry.resolve("root").resolve(path.getRoot().relativize(path))
        : entry.resolve("cwd").resolve(path);
  }
}
