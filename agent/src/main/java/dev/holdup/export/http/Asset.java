package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.export.report.JsonText;
import dev.holdup.model.FindingType;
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
    if (path.equals("page/types.js")) {
      return new Asset(type, findingTypes().getBytes(UTF_8));
    }
    try (InputStream content = Asset.class.getResourceAsStream(path)) {
      return content == null ? null : new Asset(type, content.readAllBytes());
    }
  }

  /** {@link FindingType} as a script, so that the page needs no list of its own. */
  private static String findingTypes() {
    return "export const TYPES = new Map(Object.entries(%s));\n"
        .formatted(
            JsonText.of(
                json -> {
                  json.beginObject();
                  for (FindingType type : FindingType.values()) {
                    json.name(type.label()).beginObject().name("rank").value(type.rank);
                    json.name("title").value(type.title).name("pastTense").value(type.pastTense);
                    for (FindingType.Trait trait : type.traits) {
                      json.name(trait.label()).value(true);
                    }
                    json.endObject();
                  }
                  json.endObject();
                }));
  }
}
