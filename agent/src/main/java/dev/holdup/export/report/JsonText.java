package dev.holdup.export.report;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/**
 * Makes JSON in printable ASCII, so that a name cannot send escape codes to a terminal or be
 * damaged by the default charset.
 */
public final class JsonText {
  /** Writes one JSON value. */
  public interface Content {
    void writeTo(JsonWriter json) throws IOException;
  }

  private JsonText() {}

  public static String of(Content content) {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      content.writeTo(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String unicode = text.toString();
    StringBuilder ascii = new StringBuilder(unicode.length());
    for (int i = 0; i < unicode.length(); i++) {
      char c = unicode.charAt(i);
      if (c > '~') {
        ascii.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        ascii.append(c);
      }
    }
    return ascii.toString();
  }
}
