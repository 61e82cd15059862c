package dev.holdup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.export.report.ReportJson;
import dev.holdup.export.report.RichReport;
import dev.holdup.model.Snapshot;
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
  void topPrintsTheStoredText() throws IOException {
    assertThat(Overview.PLAIN.of("rich.json", null, read(RichReport.stored("rich.json")), true))
        .isEqualTo(RichReport.stored("rich-top.txt").lines().toList());
  }
}
