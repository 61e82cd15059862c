package dev.holdup.export.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import com.google.gson.stream.JsonReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A report with findings that another run has left in the file that this run is about to replace:
 * the run before a restart, or a JVM that was given the same options.
 *
 * @param time when it was written
 */
record EarlierReport(Path file, long pid, Instant time) {
  /** Enough to look back over a few restarts, and a bound for a JVM that restarts for ever. */
  static final int MOST_KEPT = 5;

  /**
   * Returns null unless the file is another run's report with findings. Only its head is read,
   * however large it is.
   *
   * @param ownStart when this agent started
   */
  static @Nullable EarlierReport in(Path file, Instant ownStart) {
    Instant time = Instant.EPOCH;
    Instant started = Instant.EPOCH;
    long pid = 0;
    // Not Files.newBufferedReader: see ReportFile.create.
    try (JsonReader json = new JsonReader(new FileReader(file.toFile(), UTF_8))) {
      json.beginObject();
      for (String name = json.nextName(); !name.equals("findings"); name = json.nextName()) {
        switch (name) {
          case "time" -> time = Instant.parse(json.nextString());
          case "started" -> started = Instant.parse(json.nextString());
          case "pid" -> pid = json.nextLong();
          default -> json.skipValue();
        }
      }
      json.beginArray();
      boolean own = pid == ProcessHandle.current().pid() && started.equals(ownStart);
      return json.hasNext() && !own ? new EarlierReport(file, pid, time) : null;
    } catch (IOException
        | IllegalStateException
        | NumberFormatException
        | DateTimeException noReport) {
      return null;
    }
  }

  /** Whether that run wrote during this one, or still runs, as a parent or a child does. */
  boolean overlaps(Instant ownStart) {
    return time.isAfter(ownStart)
        || ProcessHandle.of(pid)
            .filter(process -> !process.equals(ProcessHandle.current()))
            .flatMap(process -> process.info().startInstant())
            .filter(start -> start.isBefore(time))
            .isPresent();
  }

  /** Copies it to the first of the kept files, after moving each of those on by one. */
  Path keep() throws IOException {
    for (int age = MOST_KEPT - 1; age > 0; age--) {
      if (Files.exists(kept(age))) {
        Files.move(kept(age), kept(age + 1), REPLACE_EXISTING);
      }
    }
    return Files.copy(file, kept(1), REPLACE_EXISTING);
  }

  private Path kept(int age) {
    return file.resolveSibling(file.getFileName() + ".kept-" + age);
  }
}
