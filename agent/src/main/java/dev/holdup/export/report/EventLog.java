package dev.holdup.export.report;

import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import java.util.function.Supplier;

/** Writes one message for each event, in the format that the option {@code log} asks for. */
record EventLog(LogFormat format, Log log) {
  /** How much of a stack the text has. */
  static final int FRAMES = 12;

  /**
   * @param text must be safe to print, and may have several lines
   * @param fields writes into an object that is open
   */
  void write(Supplier<String> text, JsonText.Content fields) {
    switch (format) {
      case TEXT -> log.verbatim("holdup: " + text.get());
      case JSON ->
          log.verbatim(
              JsonText.of(
                  json -> {
                    fields.writeTo(json.beginObject().name("logger").value("holdup"));
                    json.endObject();
                  }));
      case OFF -> {}
    }
  }
}
