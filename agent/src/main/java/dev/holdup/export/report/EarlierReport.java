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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report with findings or incidents that another run has left in the file that this run is about
 * to replace: the run before a restart, or a JVM that was given the same options.
 *
 * @param time when it was written
 * @param contents which of the two it has, in words
 */
record EarlierReport(Path file, long pid, Instant started, Instant time, String contents) {
  /** Enough to look back over a few restarts, and a bound for a JVM that restarts for ever. */
  static final int MOST_KEPT = 5;

  /**
   * Returns null unless the file is another run's report with findings or incidents. Only its head
   * is read, however large it is.
   *
   * @param ownStart when this agent started
   */
  static @Nullable EarlierReport in(Path file, Instant ownStart) {
    EarlierReport report = read(file);
    return report == null || report.isOf(ProcessHandle.current().pid(), ownStart) ? null : report;
  }

  private static @Nullable EarlierReport read(Path file) {
    List<String> contents = new ArrayList<>();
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
          case "incidents" -> {
            if (skipList(json) > 0) {
              contents.add("incidents");
            }
          }
          default -> json.skipValue();
        }
      }
      json.beginArray();
      if (json.hasNext()) {
        contents.add(0, "findings");
      }
      return contents.isEmpty()
          ? null
          : new EarlierReport(file, pid, started, time, String.join(" and ", contents));
    } catch (IOException
        | IllegalStateException
        | NumberFormatException
        | DateTimeException noReport) {
      return null;
    }
  }

  /** Returns the length of the list. */
  private static int skipList(JsonReader json) throws IOException {
    int length = 0;
    for (json.beginArray(); json.hasNext(); length++) {
      json.skipValue();
    }
    json.endArray();
    return length;
  }

  private boolean isOf(long runPid, Instant runStart) {
    return pid == runPid && started.equals(runStart);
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

  /**
   * Copies it to the first of the kept files, after moving each of those on by one. An older copy
   * from the same run is replaced instead, so that one run cannot push out all the others.
   */
  Path keep() throws IOException {
    EarlierReport newest = read(kept(1));
    boolean sameRun = newest != null && newest.isOf(pid, started);
    for (int age = MOST_KEPT - 1; age > 0 && !sameRun; age--) {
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
