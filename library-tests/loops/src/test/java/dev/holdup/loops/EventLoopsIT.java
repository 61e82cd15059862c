package dev.holdup.loops;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import programs.Stage;
import programs.loops.Groups;
import programs.loops.Servers;
import programs.loops.Suite;

/** Netty's event loops, alone and under the servers that are built on them. */
@Execution(ExecutionMode.CONCURRENT)
class EventLoopsIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String STUCK = "event_loop_blocked suspected stuck Groups.awaitReply";
  private static final String CHAINED = "event_loop_blocked suspected chained Groups.readRates";
  private static final String QUERYING = "event_loop_blocked suspected querying Groups.query";

  @ParameterizedTest
  @CsvSource({"oldest, nio", "oldest, epoll", "newest, nio", "newest, epoll", "newest, io_uring"})
  void blockedLoopsAreFoundWithNettysOwnFigures(String version, String transport) throws Exception {
    Launch launch = version.equals("oldest") ? oldest(transport) : newest(Groups.class, transport);
    try (Child child = launch.options("stall=2s").start()) {
      assumeTrue(child.runTo("available").equals("true"), "this machine has " + transport);
      String[] queued = child.runTo("stuck").split(" ", -1);

      eventually(
          PATIENCE,
          () -> assertThat(findings(child)).containsExactlyInAnyOrder(STUCK, CHAINED, QUERYING));
      eventually(
          () -> {
            Scrape metrics = child.metrics();
            assertThat(metrics.of("holdup_waiters", "stuck", "kind=executor"))
                .isEqualTo(Double.parseDouble(queued[0]));
            assertThat(metrics.of("holdup_permits_limit", "stuck")).isEqualTo(3);
            assertThat(metrics.of("holdup_permits_used", "stuck")).isEqualTo(1);
            assertThat(metrics.of("holdup_waiters", "workers"))
                .isEqualTo(Double.parseDouble(queued[1]));
            assertThat(child.get("/metrics"))
                .containsPattern("holder=\"programs.loops.Groups.awaitReply\".*lock=\"stuck\"");
            assertThat(texts(child, "stalls", "message"))
                .anyMatch(
                    one ->
                        one.matches(
                            "Connections and 5 tasks wait for stuck; its blocked event loop,"
                                + " .* on a latch in \\S+awaitReply.*"))
                .anyMatch(
                    one ->
                        one.matches(
                            "Connections wait for chained; its blocked event loop waits for"
                                + " \\S+RATES; its holder, \"refresher\".*"));
            assertThat(texts(child, "incidents", "root"))
                .contains("programs.loops.Groups.awaitReply", "programs.loops.Groups.refresh");
          });
      assertThat(child.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  @Test
  void briefBlocksAtOneLineAddUp() throws Exception {
    try (Child child = newest(Groups.class, "nio", "briefly").start()) {
      child.runTo("available");
      child.runTo("querying");
      eventually(PATIENCE, () -> assertThat(findings(child)).containsExactly(QUERYING));
      assertThat(texts(child, "findings", "message"))
          .singleElement()
          .asString()
          .contains("reading a socket");
    }
  }

  @Test
  void anAttachFindsWhatIsBlockedAndTheCommandsKnowTheType(@TempDir Path folder) throws Exception {
    try (Child child = newest(Groups.class, "nio").withoutAgent().start()) {
      child.runTo("available");
      child.runTo("stuck");
      Cli.attach(child, "lock.querying.mute=event_loop_blocked");

      eventually(() -> assertThat(findings(child)).containsExactlyInAnyOrder(STUCK, CHAINED));
      eventually(() -> assertThat(texts(child, "stalls", "message")).hasSizeGreaterThan(1));
      Path report = Files.writeString(folder.resolve("report.json"), child.get("/api/report"));
      Cli told = Cli.run("report", report, "--fail-on", "event_loop_blocked");
      assertThat(told.status()).isEqualTo(5);
      assertThat(told.out())
          .contains("Connections wait for chained")
          .doesNotContain("callers refused");
      assertThat(findings(child)).doesNotContain(QUERYING);
    }
  }

  @Test
  void starvedServersAreQuietUntilAHandlerBlocks() throws Exception {
    try (Child child = newest(Servers.class).options("stall=2s").start()) {
      child.runTo("rested");
      assertThat(child.findings()).isEmpty();
      assertThat(texts(child, "incidents", "message")).isEmpty();
      assertThat(texts(child, "stalls", "message")).isEmpty();

      child.runTo("blocked");
      eventually(
          () ->
              assertThat(findings(child))
                  .containsExactlyInAnyOrder(
                      "event_loop_blocked suspected vert.x-eventloop-thread Servers.answer",
                      "event_loop_blocked suspected grpc-default-worker-ELG Servers.answer"));
    }
  }

  @Test
  void aBlockedLoopFailsOnlyTheTestThatAsksAndBlocks() throws Exception {
    try (Child child = newest(Suite.class).start()) {
      assertThat(child.finish()).as(child.stderr()).isZero();
      assertThat(child.stdout().lines())
          .satisfiesExactly(
              failure ->
                  assertThat(failure)
                      .startsWith(
                          "cBlocks() event_loop_blocked on shared at programs.loops.Suite.lookUp("),
              rest -> assertThat(rest).isEqualTo("3 passed"));
    }
  }

  private static Launch oldest(String transport) {
    return Launch.brief(Groups.class, transport)
        .libraryOf(Stage.class)
        .classPath(Path.of(System.getProperty("test.libs"), "netty-all-4.1.0.Final.jar"));
  }

  private static Launch newest(Class<?> program, String... arguments) {
    return Launch.command("-cp", System.getProperty("java.class.path"), program.getName())
        .arguments(arguments)
        .flags("-XX:TieredStopAtLevel=1");
  }

  private static List<String> findings(Child child) throws IOException {
    return child.findings().stream()
        .map(
            one ->
                String.join(
                    " ",
                    text(one, "type"),
                    text(one, "confidence"),
                    text(one, "lock"),
                    text(one, "siteMethod").replace("programs.loops.", "")))
        .toList();
  }

  private static List<String> texts(Child child, String list, String field) throws IOException {
    return child.report().getAsJsonArray(list).asList().stream()
        .map(JsonElement::getAsJsonObject)
        .map(one -> text(one, field))
        .toList();
  }

  private static String text(JsonObject object, String field) {
    return object.get(field).getAsString();
  }
}
