package dev.holdup.export.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.base.config.LogFormat;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.TraceContext;
import dev.holdup.export.Snapshots;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FindingLogTest {
  private final List<String> written = new CopyOnWriteArrayList<>();

  private List<String> log(LogFormat format, Finding finding) {
    new FindingLog(format, new Log(written::add))
        .found(finding, new TraceContext("ab", "cd", true));
    return written.stream().flatMap(String::lines).toList();
  }

  @Test
  void firstLineSaysItAllAndTheStackFollows() {
    assertThat(log(LogFormat.TEXT, Snapshots.leak(1, true)))
        .startsWith(
            "holdup: permit_leak (confirmed) on com.acme.Client.bulkhead at com.acme.Client.call(Client.java:60): What happened.")
        .contains("    at com.acme.Orders.place(Orders.java:31)");
  }

  @Test
  void deadlockNamesEachWaitAndNamesCannotForgeLines() {
    assertThat(log(LogFormat.TEXT, Snapshots.deadlock()))
        .contains(
            "  \"http-7\" waits for com.acme.Client.bulkhead:",
            "    at com.acme.Cache.load(Cache.java:12)")
        .hasSize(8)
        .noneMatch(line -> line.chars().anyMatch(Character::isISOControl));
  }

  @Test
  void aStackIsNeverCutBeforeItsSite() {
    assertThat(FindingText.of(Snapshots.unmatched(), 1).lines())
        .contains("  candidate release (7 seen):")
        .contains("    at " + Snapshots.SITE);
  }

  @Test
  void theLibrariesFramesBeforeADeepSiteAreLeftOut() {
    List<String> stack = IntStream.range(0, 30).mapToObj(depth -> "f" + depth).toList();

    assertThat(StackText.of(stack, List.of("f10", "f20"), 1))
        .map(String::strip)
        .containsExactly(
            "at f0",
            "... 9 more",
            "at f10",
            "... 8 more",
            "at f19",
            "at f20",
            "at f21",
            "at f22",
            "... 7 more");
  }

  @Test
  void jsonIsOneLineWithTheTrace() {
    List<String> lines = log(LogFormat.JSON, Snapshots.deadlock());
    assertThat(lines).hasSize(1);
    JsonObject line = JsonParser.parseString(lines.get(0)).getAsJsonObject();
    assertThat(RecordJson.readRecord(line, Finding.class, "line")).isEqualTo(Snapshots.deadlock());
    assertThat(line.get("logger").getAsString()).isEqualTo("holdup");
    assertThat(line.get("span_id").getAsString()).isEqualTo("cd");
    assertThat(line.get("trace_id").getAsString()).isEqualTo("ab");
  }

  @Test
  void offIsSilent() {
    assertThat(log(LogFormat.OFF, Snapshots.deadlock())).isEmpty();
  }
}
