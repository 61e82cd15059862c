package dev.holdup.export.report;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import com.google.gson.JsonParser;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Snapshot;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import programs.lifecycle.Faulty;

/** One real finding, by every way out of the packaged agent. */
@Execution(CONCURRENT)
class ReportIT {
  @TempDir Path folder;

  private static Snapshot read(Path file) throws IOException {
    return ReportJson.read(new StringReader(Files.readString(file)));
  }

  @Test
  void fileEndpointMetricsAndLogAgree() throws Exception {
    Path config =
        Files.writeString(
            folder.resolve("holdup.properties"),
            "report=report.json\r\nlock." + Faulty.PERMITS_NAME + ".alias=entrées\r\n");
    Path file = folder.resolve("report.json");
    Launch launch =
        Launch.brief(Faulty.class)
            .environment("HOLDUP_CONFIG", config.toString())
            .environment("LC_ALL", "C")
            .flags("-Dholdup.log=json");
    try (Child child = launch.start()) {
      child.runTo("done");
      eventually(() -> assertThat(read(file).findings()).hasSize(1));
      Snapshot early = read(file);
      Finding finding = early.findings().get(0);
      assertThat(finding.lock()).isEqualTo("entrées");
      assertThat(finding.site()).startsWith(Faulty.class.getName() + ".work(Faulty.java:");
      assertThat(child.active("unmatched_release"))
          .map(one -> one.get("site").getAsString())
          .containsExactly(finding.site());
      assertThat(child.metrics().of("holdup_findings", "entrées", "site=" + finding.siteMethod()))
          .isEqualTo(1);
      assertThat(child.get("/")).contains("<title>Holdup</title>");

      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
      assertThat(read(file).time()).isAfter(early.time());
      assertThat(child.stderr().lines().filter(line -> line.startsWith("{")))
          .map(line -> JsonParser.parseString(line).getAsJsonObject().get("lock").getAsString())
          .containsExactly("entrées");
    }
  }

  @Test
  void nothingIsReflectedBeforeTheFirstReport() throws Exception {
    try (Child child = Launch.brief(Faulty.class).flags("-verbose:class").start()) {
      child.runTo("done");
      assertThat(child.stdout()).doesNotContain("RecordJson");
      assertThat(child.get("/api/report")).contains("\"format\": 1");
      eventually(() -> assertThat(child.stdout()).contains("RecordJson"));
    }
  }

  @Test
  void missingFolderCostsOneLine() throws Exception {
    try (Child child =
        Launch.brief(Faulty.class)
            .options("report=" + folder.resolve("absent/report.json"))
            .start()) {
      child.runTo("done");
      eventually(
          () ->
              assertThat(child.stderr())
                  .contains("holdup: unmatched_release (confirmed) on " + Faulty.PERMITS_NAME));
      assertThat(child.finish()).isEqualTo(Faulty.STATUS);
      assertThat(child.stderr())
          .containsOnlyOnce("cannot write report=")
          .containsOnlyOnce("holdup: unmatched_release");
    }
  }
}
