package dev.holdup.export.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.Snapshots;
import java.io.IOException;
import java.io.StringReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportJsonTest {
  /** A report as format 1 was first written. */
  private static String stored() throws IOException {
    return RichReport.stored("format-1.json");
  }

  private static Snapshot read(String text) throws IOException {
    return ReportJson.read(new StringReader(text));
  }

  @Test
  void whatIsWrittenReadsBack() throws IOException {
    assertThat(read(ReportJson.write(Snapshots.full())))
        .usingRecursiveComparison()
        .ignoringFields("series")
        .isEqualTo(Snapshots.full());
  }

  @Test
  void writesExactlyTheStoredFields() throws IOException {
    assertThat(comparable(ReportJson.write(RichReport.snapshot())))
        .isEqualTo(comparable(RichReport.stored("rich.json")));
  }

  @Test
  void everyFieldSurvivesReading() throws IOException {
    String stored = RichReport.stored("rich.json");
    assertThat(comparable(ReportJson.write(read(stored)))).isEqualTo(comparable(stored));
  }

  /** Drops what differs from run to run, and the counts of zero, since releases add counts. */
  private static JsonObject comparable(String text) {
    JsonObject report = JsonParser.parseString(text).getAsJsonObject();
    report.remove("pid");
    report.remove("jvm");
    JsonObject counts = report.getAsJsonObject("agent").getAsJsonObject("counts");
    counts.entrySet().removeIf(count -> count.getValue().getAsLong() == 0);
    return report;
  }

  @Test
  void storedReportStillReads() throws IOException {
    Snapshot snapshot =
        read(
            '\uFEFF'
                + stored().replace("\n", "\r\n").replace("\"pid\"", "\"later\": [{}], \"pid\""));
    assertThat(snapshot.locks())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("present", "waiting.caller")
        .isEqualTo(Snapshots.full().locks());
    assertThat(snapshot.locks().get(0).present().lastMinute().refused())
        .as("totals stand in for the minute that it lacks")
        .isEqualTo(35);
    assertThat(snapshot.stalls()).isEmpty();
    assertThat(snapshot.findings())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("applicationFrames")
        .isEqualTo(Snapshots.full().findings());
  }

  @ParameterizedTest
  @ValueSource(strings = {"format-1.json", "format-1-last-minute.json", "rich.json"})
  void everyStoredFieldIsStillWritten(String file) throws IOException {
    String text = RichReport.stored(file);
    JsonObject stored = JsonParser.parseString(text).getAsJsonObject();
    stored.addProperty("pid", ProcessHandle.current().pid());
    stored.getAsJsonObject("jvm").addProperty("name", System.getProperty("java.vm.name"));
    stored.getAsJsonObject("jvm").addProperty("version", System.getProperty("java.version"));
    assertContains(JsonParser.parseString(ReportJson.write(read(text))), stored, "report");
  }

  private static void assertContains(JsonElement written, JsonElement stored, String path) {
    assertThat(written).as(path).isNotNull();
    if (stored instanceof JsonObject fields) {
      fields
          .asMap()
          .forEach(
              (name, value) ->
                  assertContains(written.getAsJsonObject().get(name), value, path + '.' + name));
    } else if (stored.isJsonArray()) {
      for (int i = 0; i < stored.getAsJsonArray().size(); i++) {
        assertContains(
            written.getAsJsonArray().get(i), stored.getAsJsonArray().get(i), path + '.' + i);
      }
    } else {
      assertThat(written).as(path).isEqualTo(stored);
    }
  }

  @Test
  void typesAndKindsOfALaterReleaseKeepTheirLabels() throws IOException {
    String later = RichReport.fromALaterRelease();
    assertThat(comparable(ReportJson.write(read(later)))).isEqualTo(comparable(later));
  }

  @Test
  void aLaterFormatIsNamedWhateverElseHasChanged() {
    assertThatIOException()
        .isThrownBy(() -> read("{\"findings\": 3, \"format\": 2}"))
        .withMessageContaining("has format 2");
  }

  @Test
  void aHistogramTakesOneLine() {
    assertThat(ReportJson.write(Snapshots.full()))
        .contains("\"buckets\": [0, 0, 0, 0, 40, 0, 0, 0, 0, 0, 0, 0]\n");
  }

  @Test
  void reportIsSafeToPrint() {
    assertThat(ReportJson.write(Snapshots.full()).chars())
        .allMatch(c -> c == '\n' || (c >= ' ' && c <= '~'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"format\": 1|\"format\": 2|has format 2 and this Holdup reads format 1",
        "\"format\": 1|\"format\": 0|report.format should be 1",
        "\"site\"|\"sight\"|report.findings[0].site is missing",
        "\"thread\"|\"task\"|report.locks[0].holding[0].thread is missing",
        "\"active\": true|\"active\": 1|report.findings[0].active should be true or false",
        "\"monitor\"|7|report.locks[1].kind should be text",
        "\"suspected\"|\"likely\"|report.findings[3].confidence is \"likely\"",
        "\"waiters\": 6|\"waiters\": \"6\"|report.locks[0].waiters should be a number",
        "\"waiters\": 6|\"waiters\": 6.5|report.locks[0].waiters should be a whole number",
        "\"waiters\": 6|\"waiters\": null|report.locks[0].waiters is missing",
        "61.5|1e999|report.locks[0].oldestHoldSeconds should be a finite number",
        "\"batch\"|null|report.findings[3].threads[0] should be text",
        "\"holding\": []|\"holding\": {}|report.locks[1].holding should be a list",
        "\"holding\": []|\"holding\": [1]|report.locks[1].holding[0] should be an object",
        "3.25|true|report.locks[0].blamedSeconds.com.acme.Client.call should be a number",
        "\"timeout\"|\"late\"|report.locks[0].failures.timeout is missing",
        "\"findings\"|\"faults\"|report.findings is missing",
        "\"buckets\": [0,|\"buckets\": [|should be a list of 12 counts",
        "2026-03-01T12:00:00Z|noon|report.started should be a time"
      })
  void damageIsNamed(String good, String bad, String message) {
    assertThatIOException()
        .isThrownBy(() -> read(stored().replace(good, bad)))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "[]", "{}", "{\"format\": 1, \"findi", "holdup_waiters 1\nholdup_waiters 2"})
  void otherTextIsRefusedInOneLine(String text) {
    assertThatIOException()
        .isThrownBy(() -> read(text))
        .withMessageStartingWith("not a Holdup report: ")
        .withMessageNotContaining("\n");
  }
}
