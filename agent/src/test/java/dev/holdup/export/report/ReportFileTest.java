package dev.holdup.export.report;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.Snapshots;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReportFileTest {
  private static final Instant BEFORE = Snapshots.STARTED.minusSeconds(1);
  private static final long NO_PROCESS = Integer.MAX_VALUE;

  private final List<Finding> findings = new CopyOnWriteArrayList<>();
  private final List<Incident> incidents = new CopyOnWriteArrayList<>();
  private final AtomicLong nanos = new AtomicLong();
  private final AtomicInteger writes = new AtomicInteger();
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final Health health = new Health("1");
  @TempDir Path folder;

  private ReportFile open(Path path) {
    return new ReportFile(path, this::snapshot, new Log(lines::add), health, nanos::get);
  }

  private Snapshot snapshot() {
    Snapshot now =
        Snapshots.of(List.of(), List.copyOf(findings))
            .withIncidents(List.copyOf(incidents), List.of());
    writes.incrementAndGet();
    return now;
  }

  private void change(ReportFile file, Incident.Change change) {
    incidents.add(RichReport.snapshot().incidents().get(0));
    file.changed(incidents.get(0), change);
  }

  private static List<Incident> incidentsIn(Path path) throws IOException {
    return ReportJson.read(new StringReader(Files.readString(path))).incidents();
  }

  @ParameterizedTest
  @EnumSource(names = {"BEGAN", "WORSENED", "RESUMED", "ENDED"})
  void isWrittenAsAnIncidentChanges(Incident.Change change) throws Exception {
    Path path = folder.resolve("report.json");
    try (ReportFile file = open(path)) {
      change(file, change);
      eventually(() -> assertThat(incidentsIn(path)).isEqualTo(incidents));
    }
  }

  @Test
  void aWriteOverTheLimitIsPutOffUntilItsTurnOrAFindingOrTheClose() throws Exception {
    Path path = folder.resolve("report.json");
    try (ReportFile file = open(path)) {
      for (int i = 0; i < ReportFile.BURST; i++) {
        change(file, Incident.Change.RESUMED);
        eventually(() -> assertThat(writes).hasValue(incidents.size()));
      }
      for (int i = 0; i < 20; i++) {
        change(file, Incident.Change.ENDED);
      }
      nanos.addAndGet(ReportFile.SECONDS_EACH * Clock.SECONDS);
      eventually(() -> assertThat(incidentsIn(path)).hasSameSizeAs(incidents));
      assertThat(writes).hasValue(ReportFile.BURST + 1);

      change(file, Incident.Change.RESUMED);
      find(file);
      eventually(() -> assertThat(findingsIn(path)).hasSize(1));
      change(file, Incident.Change.ENDED);
    }
    eventually(() -> assertThat(incidentsIn(path)).hasSameSizeAs(incidents));
    assertThat(writes).hasValue(ReportFile.BURST + 3);
  }

  @Test
  void theIncidentsOfARunThatWasKilledAreKept() throws Exception {
    incidents.addAll(RichReport.snapshot().incidents());
    Path path = earlierRun(0, NO_PROCESS, BEFORE);
    incidents.clear();
    open(path).close();
    eventually(() -> assertThat(incidentsIn(path)).isEmpty());
    assertThat(incidentsIn(folder.resolve("report.json.kept-1"))).hasSize(2);
    assertThat(lines).singleElement().asString().contains("had the incidents of another run");
  }

  @Test
  void aRunThatKeepsWritingToTheSameFileIsKeptAndToldOfOnce() throws Exception {
    Path path = folder.resolve("report.json");
    try (ReportFile file = open(path)) {
      for (int round = 1; round <= 3; round++) {
        earlierRun(round, NO_PROCESS, Snapshots.STARTED.plusSeconds(1));
        change(file, Incident.Change.WORSENED);
        eventually(() -> assertThat(incidentsIn(path)).hasSameSizeAs(incidents));
      }
    }
    assertThat(findingsIn(folder.resolve("report.json.kept-1"))).hasSize(3);
    assertThat(folder.resolve("report.json.kept-2")).doesNotExist();
    assertThat(lines).hasSize(2).last().asString().contains("the findings and incidents of");
  }

  private void find(ReportFile file) {
    Finding finding = Snapshots.leak(findings.size(), true);
    findings.add(finding);
    file.found(finding, null);
  }

  private static List<Finding> findingsIn(Path path) throws IOException {
    try (Reader text = Files.newBufferedReader(path)) {
      return ReportJson.read(text).findings();
    }
  }

  @Test
  void isWrittenOnAFindingAndAtClose() throws Exception {
    Path path = folder.resolve("report.json");
    try (ReportFile file = open(path)) {
      find(file);
      eventually(() -> assertThat(findingsIn(path)).hasSize(1));
      findings.add(Snapshots.deadlock());
    }
    eventually(() -> assertThat(findingsIn(path)).hasSize(2));
    try (Stream<Path> left = Files.list(folder)) {
      assertThat(left).containsExactly(path);
    }
    assertThat(lines).isEmpty();
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void isReplacedWholeBehindALink() throws Exception {
    Path real = Files.writeString(folder.resolve("real.json"), "last run");
    Path link = Files.createSymbolicLink(folder.resolve("link.json"), real);
    Path earlier = Files.createLink(folder.resolve("earlier.json"), real);
    open(link).close();
    eventually(() -> assertThat(findingsIn(real)).isEmpty());
    assertThat(link).isSymbolicLink();
    assertThat(earlier).hasContent("last run");
  }

  @Test
  void missingFolderGetsOneLineAndIsUsedOnceItExists() throws Exception {
    Path path = folder.resolve("later/report.json");
    try (ReportFile file = open(path)) {
      find(file);
      eventually(
          () -> assertThat(health.read().counts()).containsEntry(Health.Count.ERRORS_EXPORTER, 2L));
      Files.createDirectory(path.getParent());
    }
    eventually(() -> assertThat(findingsIn(path)).hasSize(1));
    assertThat(lines).singleElement().asString().contains("there is no folder " + path.getParent());
  }

  @Test
  void onlyARegularFileIsReplaced() throws Exception {
    open(folder).close();
    eventually(() -> assertThat(lines).singleElement().asString().contains("not a regular file"));
    assertThat(folder).isEmptyDirectory();
  }

  /** The report of another run, with as many findings as its number. */
  private Path earlierRun(int number, long pid, Instant written) throws IOException {
    Snapshot snapshot =
        Snapshots.of(List.of(), Collections.nCopies(number, Snapshots.deadlock()))
            .withIncidents(incidents, List.of());
    JsonObject report = JsonParser.parseString(ReportJson.write(snapshot)).getAsJsonObject();
    report.addProperty("pid", pid);
    report.addProperty("started", written.minusSeconds(3600).toString());
    report.addProperty("time", written.toString());
    return Files.writeString(folder.resolve("report.json"), report.toString());
  }

  /** In a container every run has the same pid. */
  @Test
  void theFindingsOfTheLastFewRunsAreKeptBesideIt() throws Exception {
    for (int run = 1; run <= EarlierReport.MOST_KEPT + 2; run++) {
      Path path = earlierRun(run, ProcessHandle.current().pid(), BEFORE.minusSeconds(100 - run));
      open(path).close();
      eventually(() -> assertThat(findingsIn(path)).isEmpty());
    }
    assertThat(findingsIn(folder.resolve("report.json.kept-1"))).hasSize(7);
    assertThat(findingsIn(folder.resolve("report.json.kept-5"))).hasSize(3);
    assertThat(folder.resolve("report.json.kept-6")).doesNotExist();
    assertThat(lines).hasSize(7).allMatch(line -> line.endsWith("report.json.kept-1"));
  }

  @Test
  void aReportWithoutFindingsIsNotKept() throws Exception {
    Path path = earlierRun(0, NO_PROCESS, BEFORE);
    open(path).close();
    eventually(() -> assertThat(path).content().doesNotContain(BEFORE.toString()));
    assertThat(folder.resolve("report.json.kept-1")).doesNotExist();
    assertThat(lines).isEmpty();
  }

  @Test
  void aRunWithoutFindingsLeavesThoseOfOneThatOverlapsIt() throws Exception {
    Path path = earlierRun(2, NO_PROCESS, Snapshots.STARTED.plusSeconds(1));
    open(path).close();
    eventually(() -> assertThat(lines).singleElement().asString().contains("left as it is", "%p"));
    assertThat(findingsIn(path)).hasSize(2);
    findings.add(Snapshots.deadlock());
    open(path).close();
    eventually(() -> assertThat(findingsIn(path)).hasSize(1));
    assertThat(findingsIn(folder.resolve("report.json.kept-1"))).hasSize(2);
  }

  @Test
  void aProcessThatStillRunsOverlapsUnlessItOnlyHasThePidOfOneThatEnded() {
    long parent = ProcessHandle.current().parent().orElseThrow().pid();
    assertThat(new EarlierReport(folder, parent, BEFORE, Instant.now(), "").overlaps(Instant.MAX))
        .isTrue();
    assertThat(new EarlierReport(folder, parent, BEFORE, Instant.EPOCH, "").overlaps(Instant.MAX))
        .isFalse();
  }
}
