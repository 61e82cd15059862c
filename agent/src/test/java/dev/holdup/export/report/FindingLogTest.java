package dev.holdup.export.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.config.LogFormat;
import dev.holdup.export.Snapshots;
import dev.holdup.log.Log;
import dev.holdup.model.Finding;
import dev.holdup.model.TraceContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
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
        .endsWith("    at " + Snapshots.SITE, "    ... 2 more");
  }

  @Test
  void jsonIsOneLineWithTheTrace() {
    List<String> lines = log(LogFormat.JSON, Snapshots.deadlock());
    assertThat(lines).hasSize(1);
    JsonObject line = JsonParser.parseString(lines.get(0)).getAsJsonObject();
    assertThat(FindingJson.read(new Fields(line, "line"))).isEqualTo(Snapshots.deadlock());
    assertThat(line.get("trace_id").getAsString()).isEqualTo("ab");
  }

  @Test
  void offIsSilent() {
    assertThat(log(LogFormat.OFF, Snapshots.deadlock())).isEmpty();
  }
}
