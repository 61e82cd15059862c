package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Snapshot;
import dev.holdup.cli.text.IncidentReport;
import dev.holdup.cli.text.Overview;
import dev.holdup.cli.text.TextReport;
import dev.holdup.export.Snapshots;
import dev.holdup.export.http.History;
import dev.holdup.export.report.ReportJson;
import dev.holdup.export.report.RichReport;
import java.io.IOException;
import java.io.StringReader;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What {@code report} and {@code top} print for a report that has every field. */
class StoredReportsTest {
  private static Snapshot read(String json) throws IOException {
    return ReportJson.read(new StringReader(json));
  }

  @Test
  void reportPrintsTheStoredText() throws IOException {
    assertThat(TextReport.of("rich.json", read(RichReport.stored("rich.json")), true))
        .isEqualTo(RichReport.stored("rich.txt").lines().toList());
  }

  @Test
  void unknownTypesAndKindsAreShownAsText() throws IOException {
    Snapshot later = read(RichReport.fromALaterRelease());
    assertThat(String.join("\n", TextReport.of("later.json", later, true)))
        .containsSubsequence(
            "-> com.acme.Client.bulkhead (latch): 6 waiting",
            "  cause: full_moon. Holds of",
            "Starved<b> (suspected) on com.acme.Cache",
            "  stack 1:",
            "  candidate call (7 seen):",
            "\ncom.acme.Client.bulkhead (latch)\n",
            "Left out by the option kinds: write_lock, phaser");
    assertThat(Overview.PLAIN.of("later.json", later, later, false))
        .contains("Starved<b> (suspected) on com.acme.Cache")
        .anyMatch(line -> line.startsWith("com.acme.Client.bulkhead "));
    History history = new History();
    history.add(later);
    assertThat(history.json()).contains("\"kind\":\"latch\"");
  }

  @Test
  void aPastIncidentIsNeverAnAllClear() {
    List<Incident> past = Collections.nCopies(9, RichReport.snapshot().incidents().get(1));
    Snapshot quiet = Snapshots.of(List.of(), List.of()).withIncidents(past, List.of());
    String last = "incident 1, ended 44s ago, after 41s: unknown, 0 waiting, 27 refused";

    assertThat(TextReport.of("x", quiet, false))
        .contains("PAST INCIDENTS: 9")
        .noneMatch(line -> line.contains("No findings"));
    assertThat(new Overview(80, 24, false).of("x", null, quiet, false))
        .contains("INCIDENTS: 0 open, 9 past, 2 shown; the report command explains them", last)
        .anyMatch(line -> line.startsWith("LOCK and HOLDER"))
        .noneMatch(line -> line.contains("No active"));
    assertThat(IncidentReport.summary(quiet, 1))
        .containsExactly(
            last + ", on com.acme.Cache, root unknown",
            "and 8 more incidents, which the report command has");
  }

  @Test
  void topPrintsTheStoredText() throws IOException {
    assertThat(Overview.PLAIN.of("rich.json", null, read(RichReport.stored("rich.json")), true))
        .isEqualTo(RichReport.stored("rich-top.txt").lines().toList());
  }
}
