package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One of the Spring services under the agent, as somebody on call sees it. */
final class Service implements AutoCloseable {
  /** The only option that is not the default. {@code -Dservices.leak=60} makes it that too. */
  private static final Duration LEAK = Duration.ofSeconds(Long.getLong("services.leak", 5));

  private static final Duration PATIENCE = LEAK.plusSeconds(40);

  final int port;
  final Child jvm;

  private final Prometheus prometheus;

  /** Takes a launch that {@link #launch} gave for this port. */
  Service(Launch launch, int port, Path folder) throws IOException {
    this.port = port;
    jvm = launch.start();
    prometheus = Prometheus.spedUp(folder, jvm.port());
  }

  static Launch launch(String name, int port, Postgres database, Upstream upstream) {
    return Launch.command("-jar", "services/%1$s/target/%1$s.jar".formatted(name))
        .flags("-Xmx512m")
        .options("leak=" + LEAK.toSeconds() + "s")
        .arguments(
            "--server.address=127.0.0.1", "--server.port=" + port, "--upstream=" + upstream.url())
        .arguments(database.springArguments());
  }

  void awaitStart() throws Exception {
    awaitStart(jvm);
  }

  static void awaitStart(Child jvm) throws Exception {
    eventually(
        Duration.ofMinutes(2),
        () -> assertThat(jvm.stdout()).as(jvm.stderr()).containsPattern("Started \\w+Application"));
  }

  /** The names of the pools, the executors and the semaphores that are limits. */
  Set<String> limits() throws IOException {
    return objects(jvm.report(), "locks").stream()
        .filter(lock -> lock.has("permits") && !lock.get("library").getAsBoolean())
        .map(lock -> text(lock, "lock"))
        .collect(Collectors.toSet());
  }

  List<String> stalls() throws IOException {
    return objects(jvm.report(), "stalls").stream().map(one -> text(one, "message")).toList();
  }

  List<String> alerts() throws IOException, InterruptedException {
    return prometheus.firing().stream().map(Service::describe).toList();
  }

  private static String describe(JsonObject alert) {
    return text(alert.getAsJsonObject("labels"), "alertname")
        + ": "
        + text(alert.getAsJsonObject("annotations"), "description");
  }

  /** The report and {@code top} lead with a stall whose sentence has these parts. */
  void stallsWith(String... parts) throws Exception {
    eventually(PATIENCE, () -> assertThat(stalls()).first().asString().containsSubsequence(parts));
    assertThat(Cli.run("top", jvm.pid()).succeeded()).containsSubsequence(parts);
  }

  void logs(String... parts) throws Exception {
    eventually(PATIENCE, () -> anyHas(jvm.stderr().lines().toList(), parts));
  }

  void alertsWith(String... parts) throws Exception {
    eventually(PATIENCE, () -> anyHas(alerts(), parts));
  }

  private static void anyHas(List<String> texts, String... parts) {
    assertThat(texts).anySatisfy(text -> assertThat(text).containsSubsequence(parts));
  }

  void awaitCalm() throws Exception {
    eventually(
        PATIENCE,
        () -> {
          assertThat(stalls()).isEmpty();
          assertThat(alerts()).isEmpty();
        });
  }

  /** Keeps the log and the last report, to explain a failure. */
  void save(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("jvm.log"), jvm.stdout() + jvm.stderr());
    Files.writeString(folder.resolve("report.json"), jvm.get("/api/report"));
  }

  @Override
  public void close() throws IOException {
    try (jvm) {
      prometheus.close();
    }
  }
}
