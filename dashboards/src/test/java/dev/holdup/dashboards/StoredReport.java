package dev.holdup.dashboards;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.testkit.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The agent's stored reports, for a test to change and then open as a saved page. */
final class StoredReport {
  private static final Path FOLDER =
      Path.of("../agent/src/test/resources/dev/holdup/export/report");

  private StoredReport() {}

  static String text(String name) throws IOException {
    return Files.readString(FOLDER.resolve(name));
  }

  /** The report that has every field. */
  static JsonObject rich() throws IOException {
    return JsonParser.parseString(text("rich.json")).getAsJsonObject();
  }

  /** Saves a report's page in the folder, and returns its URL. */
  static String page(String report, Path folder) throws Exception {
    Path file = Files.writeString(Files.createTempFile(folder, "report", ".json"), report);
    Path page = Path.of(file + ".html");
    Cli.run("report", file, "--html", page).succeeded();
    return page.toUri().toString();
  }
}
