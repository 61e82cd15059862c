package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Scrape;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import programs.servers.Server;
import programs.servers.ServerMain;

/**
 * One server in a child JVM under the agent, and what was seen of it. The agent's report after each
 * phase and the JVM's log stay in the output folder, to explain a failure.
 */
final class ServerRun implements AutoCloseable {
  private final Server server;
  private final Path output;
  private final Path exitReport;
  private final Child jvm;
  private final Map<String, String> findings = new LinkedHashMap<>();
  private final List<String> idleStalls = new ArrayList<>();
  private final Set<String> incidents = new LinkedHashSet<>();
  private long workDone;
  private Scrape lastScrape;

  ServerRun(Server server, Path data, Path output) throws IOException {
    this.server = server;
    this.output = Files.createDirectories(output.resolve(server.toString()));
    exitReport = this.output.resolve("exit.json");
    Files.deleteIfExists(exitReport);
    jvm =
        Launch.command(ServerMain.class.getName())
            .classPath(classPath())
            .flags("-Xmx512m", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
            .options("report=" + exitReport)
            .arguments(
                server.toString(),
                Files.createDirectory(data.resolve(server.toString())).toString(),
                String.valueOf(Launch.freePort()),
                String.valueOf(Launch.freePort()))
            .start();
  }

  private static Path[] classPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(Path::of)
        .toArray(Path[]::new);
  }

  int agentPort() {
    return jvm.port();
  }

  void awaitStart() throws IOException, InterruptedException {
    jvm.runTo("started");
  }

  void startLoad() throws IOException, InterruptedException {
    jvm.runTo("loaded");
  }

  void stopLoad() throws IOException, InterruptedException {
    workDone = Long.parseLong(jvm.runTo("idle"));
    saveReport("load.json");
  }

  void noteIdleStalls() throws IOException {
    objects(jvm.report(), "stalls").forEach(stall -> idleStalls.add(text(stall, "message")));
  }

  List<String> idleStalls() {
    return idleStalls;
  }

  /** Stops the server, and leaves its JVM and the agent running. */
  void stopServer() throws IOException, InterruptedException {
    saveReport("idle.json");
    jvm.runTo("stopped");
  }

  void exit() throws IOException, InterruptedException {
    lastScrape = jvm.metrics();
    Instant asked = Instant.now();
    assertThat(jvm.finish()).as("the exit status of %s%n%s", server, jvm.stderr()).isZero();
    JsonObject report = Shipped.json(exitReport);
    assertThat(Instant.parse(text(report, "time")))
        .as("the time of the report that %s leaves at exit", server)
        .isAfter(asked);
    noteFindings(report);
    assertThat(report.keySet()).contains("incidents");
    objects(report, "incidents").forEach(incident -> incidents.add(text(incident, "message")));
    jvm.stderr().lines().filter(line -> line.contains("holdup: incident")).forEach(incidents::add);
  }

  private void saveReport(String name) throws IOException {
    noteFindings(Shipped.json(Files.writeString(output.resolve(name), jvm.get("/api/report"))));
  }

  private void noteFindings(JsonObject report) {
    assertThat(report.keySet()).contains("findings");
    for (JsonObject finding : objects(report, "findings")) {
      String what =
          "%s on %s at %s".formatted(finding.get("type"), finding.get("lock"), finding.get("site"));
      findings.put(what, text(finding, "message"));
    }
  }

  /** The latest message of each finding in any report, active or not. */
  Map<String, String> findings() {
    return findings;
  }

  /** What the report at exit and the log say of incidents. */
  Set<String> incidents() {
    return incidents;
  }

  /** The number of requests answered, messages consumed or documents found. */
  long workDone() {
    return workDone;
  }

  /** The agent's metrics just before the JVM ended. */
  Scrape lastScrape() {
    return lastScrape;
  }

  @Override
  public String toString() {
    return server.toString();
  }

  @Override
  public void close() throws IOException {
    try (jvm) {
      Files.writeString(output.resolve("jvm.log"), jvm.stdout() + jvm.stderr());
    }
  }
}
