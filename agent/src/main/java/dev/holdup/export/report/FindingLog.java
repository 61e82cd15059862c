package dev.holdup.export.report;

import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.TraceContext;
import org.jspecify.annotations.Nullable;

/** Logs each new finding once. */
public final class FindingLog implements Listener {
  private final EventLog log;

  public FindingLog(LogFormat format, Log log) {
    this.log = new EventLog(format, log);
  }

  @Override
  public void found(Finding finding, @Nullable TraceContext parent) {
    log.write(
        () -> FindingText.of(finding, EventLog.FRAMES),
        json -> {
          RecordJson.writeFields(json, finding);
          if (parent != null) {
            json.name("trace_id").value(parent.traceId()).name("span_id").value(parent.spanId());
          }
        });
  }
}
