package dev.holdup.export.report;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Snapshot;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Writes or reads an empty report, which loads most of the code for a real one. An attach ends with
 * a report, at a time when the application and the JIT want every core.
 */
public final class ReportWarmUp {
  private ReportWarmUp() {}

  /** Returns the empty report. */
  public static String write() {
    Instant now = Instant.now();
    return ReportJson.write(
        new Snapshot(
            now, now, List.of(), List.of(), List.of(), List.of(), Set.of(), new Health("").read()));
  }

  public static void read() {
    try {
      ReportJson.read(new StringReader(write()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
