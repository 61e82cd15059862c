package dev.holdup.export.report;

import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.TraceContext;
import org.jspecify.annotations.Nullable;

/** Logs each new finding once. */
public final class FindingLog implements Listener {
  private static final int FRAMES = 12;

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
    return JsonText.of(
        json -> {
          json.beginObject().name("logger").value("holdup");
          RecordJson.writeFields(json, finding);
          if (parent != null) {
            json.name("trace_id").value(parent.traceId()).name("span_id").value(parent.spanId());
          }
          json.endObject();
        });
  }
}
