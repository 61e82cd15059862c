package dev.holdup.export.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.FindingType.Trait;
import dev.holdup.export.report.JsonText;
import dev.holdup.export.report.RecordJson;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the page's files. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Asset(String type, byte[] content) {
  private record TypeOnPage(
      FindingType label, int rank, String title, String pastTense, List<Trait> traits) {
    TypeOnPage(FindingType type) {
      this(type, type.rank, type.title, type.pastTense, List.copyOf(type.traits));
    }
  }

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
    String types =
        JsonText.of(
            json ->
                RecordJson.write(
                    json, Stream.of(FindingType.values()).map(TypeOnPage::new).toList()));
    return "export const TYPES = " + types + ";\n";
  }
}
