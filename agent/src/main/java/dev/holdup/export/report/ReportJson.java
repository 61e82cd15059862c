package dev.holdup.export.report;

import static dev.holdup.export.report.Report.FORMAT;

import com.google.gson.JsonElement;
import com.google.gson.JsonIOException;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonSyntaxException;
import dev.holdup.base.model.Snapshot;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Writes and reads the JSON report. Its fields are the components of {@link Report} and of the
 * records in it, so renaming a component changes the published format, which the stored reports in
 * the tests prevent.
 */
public final class ReportJson {

  /** Read first, since any other field may differ in another format. */
  record FormatOnly(long format) {}

  private ReportJson() {}

  /** The report of this JVM, in ASCII, with a final line break. */
  public static String write(Snapshot snapshot) {
    return JsonText.of(
            json -> {
              json.setIndent("  ");
              RecordJson.write(json, Report.of(snapshot));
            })
        + '\n';
  }

  /**
   * Reads a report. It holds no metric series and no exemplars, so those come back empty.
   *
   * @throws IOException with a message for the user, if the text is not a report in a known format
   */
  public static Snapshot read(Reader text) throws IOException {
    JsonElement document;
    try {
      document = JsonParser.parseReader(text);
    } catch (JsonIOException | JsonSyntaxException e) {
      throw new IOException("not a Holdup report: " + damage(e), e);
    }
    if (document.isJsonNull()) {
      throw new IOException("not a Holdup report: it is empty");
    }
    try {
      checkFormat(RecordJson.readRecord(document, FormatOnly.class, "report").format());
      return RecordJson.readRecord(document, Report.class, "report").snapshot();
    } catch (JsonParseException e) {
      throw new IOException("not a Holdup report: " + e.getMessage(), e);
    }
  }

  /**
   * Describes broken JSON by its line and column. The rest of Gson's message is for programmers.
   */
  private static String damage(JsonParseException failure) {
    String place =
        Pattern.compile(" at line \\d+ column \\d+")
            .matcher(String.valueOf(failure.getMessage()))
            .results()
            .map(MatchResult::group)
            .findFirst()
            .orElse("");
    return (failure.getCause() instanceof EOFException ? "it is cut short" : "its JSON breaks off")
        + place;
  }

  private static void checkFormat(long format) throws IOException {
    if (format > FORMAT) {
      throw new IOException(
          "the report has format "
              + format
              + " and this Holdup reads format "
              + FORMAT
              + "; use the jar that wrote it, or a newer one");
    }
    RecordJson.expect(format == FORMAT, "report.format", String.valueOf(FORMAT));
  }
}
