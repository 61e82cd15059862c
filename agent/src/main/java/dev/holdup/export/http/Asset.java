package dev.holdup.export.http;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of the page's files. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Asset(String type, byte[] content) {
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml");

  /** Whether a request's path has the form of a file's, such as {@code /page/main.js}. */
  static boolean isPath(String path) {
    return path.matches("/page/[a-z]+\\.[a-z]+");
  }

  /** Takes a path such as {@code page/main.js}. Null if there is no such file. */
  static @Nullable Asset at(String path) throws IOException {
    String type = TYPES.get(path.substring(path.lastIndexOf('.') + 1));
    if (type == null || !isPath('/' + path)) {
      return null;
    }
    try (InputStream content = Asset.class.getResourceAsStream(path)) {
      return content == null ? null : new Asset(type, content.readAllBytes());
    }
  }
}
