package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Snapshot;
import dev.holdup.cli.jvm.ExitCode;
import dev.holdup.export.Snapshots;
import dev.holdup.export.report.ReportJson;
import dev.holdup.export.report.RichReport;
import dev.holdup.testkit.Cli;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the command line does without another JVM. */
class HoldupTest {
  @TempDir Path folder;

  private static Cli run(String... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Holdup.run(words, Path.of("holdup.jar"), "1", new PrintWriter(out), new PrintWriter(err));
    return new Cli(status, out.toString(), err.toString());
  }

  private String saved(String text) throws IOException {
    return Files.writeString(folder.resolve("report.json"), text).toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "list", "attach", "top", "report", "detach"})
  void helpEndsInExamplesAndFitsEightyColumns(String command) {
    String help = run((command + " --help").strip().split(" ", -1)).succeeded();
    assertThat(help.substring(help.indexOf("Example")).lines().skip(1))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("  java -"));
    assertThat(help.lines()).allMatch(line -> line.length() <= 80);
  }

  @ParameterizedTest
  @CsvSource({
    "attach, TARGET",
    "attach 1 leak=5s --port, --port",
    "atach 1, atach",
    "top 1 --interval 0, 0.1 to 3600",
    "top 1 --interval NaN, 0.1 to 3600",
    "report 1 --fail-on leak, permit_leak"
  })
  void misuseGetsOneLine(String words, String cause) {
    Cli run = run(words.split(" ", -1));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err().lines()).singleElement().asString().contains(cause);
  }

  @Test
  void theDocsGiveEveryExitCode() throws IOException {
    String page = Files.readString(Path.of("../docs/reference/attach.md"));
    for (ExitCode exit : ExitCode.values()) {
      assertThat(page.replace("`", "")).contains("| " + exit.code + " | " + exit.meaning + " |");
    }
  }

  @Test
  void aSavedReportIsRenderedWithStacksHoldersAndWaiters() throws IOException {
    String text = run("report", saved(ReportJson.write(Snapshots.full()))).succeeded();
    assertThat(text)
        .containsSubsequence(
            "FINDINGS: 3 active, 1 inactive",
            "permit_leak (confirmed)",
            "    at com.acme.Orders.place(Orders.java:31)",
            "unmatched_release (confirmed, inactive)",
            "WAIT/S",
            "limit 20 (estimated), available 5, in use 17",
            "holding at " + Snapshots.SITE,
            "http-7 (62s)",
            "\\u001b[2J",
            "and 5 more waiting");
    assertThat(text.lines()).allMatch(line -> line.chars().noneMatch(Character::isISOControl));
  }

  @Test
  void aReportThatAnEditorSavedReadsTheSame() throws IOException {
    String json = ReportJson.write(Snapshots.full());
    String clean = run("report", saved(json)).succeeded();
    assertThat(run("report", saved('\uFEFF' + json.replace("\n", "\r\n"))).succeeded())
        .isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"any|5", "PERMIT-LEAK|5", "lock_leak,deadlock|5", "lock_order|0", "incident|0"})
  void failOnLooksAtTheTypesThatItIsGiven(String types, int status) throws IOException {
    String json = ReportJson.write(Snapshots.full());
    Cli run = run("report", saved(json), "--json", "--fail-on", types);
    assertThat(run.status()).isEqualTo(status);
    assertThat(run.out()).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource({"any, 5", "permit_leak, 0"})
  void onlyAnyFailsOnAnUnknownType(String types, int status) throws IOException {
    String json =
        ReportJson.write(Snapshots.of(List.of(), List.of(Snapshots.leak(1, true))))
            .replace("permit_leak", "starvation");
    assertThat(run("report", saved(json), "--fail-on", types).status()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"incident|5", "any,incident|5", "any|0"})
  void anIncidentFailsOnlyWhenItIsAskedFor(String types, int status) throws IOException {
    Snapshot past =
        Snapshots.of(List.of(), List.of())
            .withIncidents(RichReport.snapshot().incidents().subList(1, 2), List.of());
    assertThat(run("report", saved(ReportJson.write(past)), "--fail-on", types).status())
        .isEqualTo(status);
  }

  /** Null stands for a report of a release that did not have the field. */
  @ParameterizedTest
  @CsvSource({
    "suspected, true, 5",
    "confirmed, false, 0",
    "confirmed, null, 5",
    "suspected, null, 0"
  })
  void anInactiveFindingFailsIfItWasEverConfirmed(String confidence, String ever, int status)
      throws IOException {
    String json =
        ReportJson.write(Snapshots.of(List.of(), List.of(Snapshots.leak(1, false))))
            .replace("\"confirmed\"", '"' + confidence + '"')
            .replace("\"everConfirmed\": true", "\"everConfirmed\": " + ever);
    assertThat(run("report", saved(json), "--fail-on", "any").status()).isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{\"format\": 1, \"findings\": [", "[]", "holdup_waiters 3"})
  void whatIsNoReportIsRefused(String text) throws IOException {
    Cli run = run("report", saved(text));
    assertThat(run.status()).isOne();
    assertThat(run.err()).contains("report.json: not a Holdup report");
  }

  @Test
  void damageAnywhereInAReportGetsOneLineInHoldupsOwnWords() throws IOException {
    String json = ReportJson.write(Snapshots.full());
    List<String> debris = List.of("", "\0\0", "\"", "}", "]", ",", "\\u", "-", "e999", "/*", "\n{");
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      int at = random.nextInt(json.length());
      String rest = i % 5 == 0 ? "" : json.substring(at + 1);
      Cli run = run("report", saved(json.substring(0, at) + debris.get(i % debris.size()) + rest));
      if (run.status() != 0) {
        assertThat(run.err().lines())
            .singleElement()
            .asString()
            .contains("report.json: ", "report PID --json")
            .doesNotContain("JsonReader", "Strictness", "lenient", "gson", "Exception");
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "' '|it is empty",
        "{\"format\": 1, \"findings\": [|it is cut short at line 1 column 28",
        "{\"format\": 1} {}|its JSON breaks off at line 1 column 16"
      })
  void damageIsPlaced(String text, String cause) throws IOException {
    assertThat(run("report", saved(text)).err()).contains("not a Holdup report: " + cause + ";");
  }

  @Test
  void aMissingFileIsNamed() {
    assertThat(run("report", folder.resolve("absent.json").toString()).err())
        .contains("there is no file", "absent.json");
  }
}
