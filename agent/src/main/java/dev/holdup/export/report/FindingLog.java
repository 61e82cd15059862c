package dev.holdup.export.report;

import static dev.holdup.model.InReport.Presence.INLINE;
import static dev.holdup.model.InReport.Presence.UNLESS_EMPTY;

import dev.holdup.config.LogFormat;
import dev.holdup.log.Log;
import dev.holdup.model.Finding;
import dev.holdup.model.InReport;
import dev.holdup.model.Listener;
import dev.holdup.model.TraceContext;
import org.jspecify.annotations.Nullable;

/** Logs each new finding once. */
public final class FindingLog implements Listener {
  private static final int FRAMES = 12;

  record JsonLine(
      String logger,
      @InReport(INLINE) Finding finding,
      @InReport(value = UNLESS_EMPTY, name = "trace_id") String traceId,
      @InReport(value = UNLESS_EMPTY, name = "span_id") String spanId) {}

  private final LogFormat format;
  private final Log log;

  public FindingLog(LogFormat format, Log log) {
    this.format = format;
    this.log = log;
  }

  @Override
  public void found(Finding finding, @Nullable TraceContext parent) {
    switch (format) {
      case TEXT -> log.verbatim("holdup: " + FindingText.of(finding, FRAMES));
      case JSON -> log.verbatim(json(finding, parent));
      case OFF -> {}
    }
  }

  private static String json(Finding finding, @Nullable TraceContext parent) {
    JsonLine line =
        new JsonLine(
            "holdup",
            finding,
            parent == null ? "" : parent.traceId(),
            parent == null ? "" : parent.spanId());
    return JsonText.of(json -> ReportAdapters.GSON.getAdapter(JsonLine.class).write(json, line));
  }
}
