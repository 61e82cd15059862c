package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Snapshot;
import dev.holdup.cli.text.Overview;
import dev.holdup.cli.text.TextReport;
import dev.holdup.export.http.History;
import dev.holdup.export.report.ReportJson;
import dev.holdup.export.report.RichReport;
import java.io.IOException;
import java.io.StringReader;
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
  void topPrintsTheStoredText() throws IOException {
    assertThat(Overview.PLAIN.of("rich.json", null, read(RichReport.stored("rich.json")), true))
        .isEqualTo(RichReport.stored("rich-top.txt").lines().toList());
  }
}
