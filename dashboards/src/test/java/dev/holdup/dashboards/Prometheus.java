package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static dev.holdup.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A real Prometheus on loopback that scrapes agents and evaluates the shipped rules. */
final class Prometheus implements AutoCloseable {
  static final int SPEED = 30;

  private static final String METRICS = "/metrics";

  private static final Duration INTERVAL = Duration.ofSeconds(30);
  private static final Pattern TIME =
      Pattern.compile("(?<=\\[|offset |for: |group_wait: |group_interval: )(\\d+[ms])\\b");
  private static final String CONFIG =
      """
      global: {scrape_interval: %1$dms, evaluation_interval: %1$dms}
      rule_files: [rules.yml]
      scrape_configs:
      """;
  private static final String JOB =
      """
        - job_name: %s
          metrics_path: %s
          static_configs: [{targets: ["127.0.0.1:%d"]}]
      """;

  private static final String ALERTING =
      """
      alerting: {alertmanagers: [{static_configs: [{targets: ["127.0.0.1:%d"]}]}]}
      """;

  private final Instant started = Instant.now();
  private final Loopback api = new Loopback(Launch.freePort());
  private final Duration interval;
  private final Process process;

  /**
   * Scrapes one agent while time runs {@link #SPEED} times as fast: the scrape interval of 30 s and
   * every window and {@code for} in the rules are divided by it. Nothing else in the rules changes.
   */
  static Prometheus spedUp(Path folder, int agentPort) throws IOException {
    return spedUp(folder, agentPort, METRICS);
  }

  static Prometheus spedUp(Path folder, int port, String path) throws IOException {
    return spedUp(folder, port, path, "");
  }

  static Prometheus spedUp(Path folder, int port, Alertmanager alertmanager) throws IOException {
    return spedUp(folder, port, METRICS, ALERTING.formatted(alertmanager.port()));
  }

  private static Prometheus spedUp(Path folder, int port, String path, String alerting)
      throws IOException {
    return new Prometheus(
        folder,
        scaled(Shipped.RULES),
        INTERVAL.dividedBy(SPEED),
        Map.of("sample", port),
        path,
        alerting);
  }

  /** Scrapes each agent as a job of its own, with the rules exactly as they are shipped. */
  static Prometheus inRealTime(Path folder, Duration interval, Map<String, Integer> portsByJob)
      throws IOException {
    return new Prometheus(
        folder, Files.readString(Shipped.RULES), interval, portsByJob, METRICS, "");
  }

  private Prometheus(
      Path folder,
      String rules,
      Duration interval,
      Map<String, Integer> portsByJob,
      String path,
      String alerting)
      throws IOException {
    this.interval = interval;
    StringBuilder config = new StringBuilder(CONFIG.formatted(interval.toMillis()));
    portsByJob.forEach((job, port) -> config.append(JOB.formatted(job, path, port)));
    Files.writeString(folder.resolve("rules.yml"), rules);
    Files.writeString(folder.resolve("prometheus.yml"), config.append(alerting));
    process =
        new ProcessBuilder(
                "prometheus",
                "--config.file=" + folder.resolve("prometheus.yml"),
                "--storage.tsdb.path=" + folder.resolve("data"),
                "--web.listen-address=127.0.0.1:" + api.port(),
                "--enable-feature=exemplar-storage")
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target/prometheus.log").toFile())
            .start();
  }

  /** A real-world duration as a sped-up Prometheus should be told it. */
  static String scaled(Duration duration) {
    return duration.dividedBy(SPEED).toMillis() + "ms";
  }

  /** A shipped file with each window, offset and delay sped up. */
  static String scaled(Path file) throws IOException {
    return TIME.matcher(Files.readString(file))
        .replaceAll(time -> scaled(Duration.parse("PT" + time.group(1))));
  }

  /** An alert that fires before this would not be sent for a minute. */
  void awaitAlertmanager() throws Exception {
    eventually(
        Duration.ofMinutes(1),
        () ->
            assertThat(objects(get("alertmanagers"), "data", "activeAlertmanagers")).isNotEmpty());
  }

  void awaitFirstScrape() throws Exception {
    eventually(Duration.ofMinutes(1), () -> assertThat(ever("up == 1")).isNotEmpty());
  }

  /** Why the latest scrape failed; empty if it did not. */
  String scrapeError() throws IOException, InterruptedException {
    return text(objects(get("targets"), "data", "activeTargets").get(0), "lastError");
  }

  int port() {
    return api.port();
  }

  Duration age() {
    return Duration.between(started, Instant.now());
  }

  /** The alerts that fire now, each with its labels and annotations. */
  List<JsonObject> firing() throws IOException, InterruptedException {
    return objects(get("alerts"), "data", "alerts").stream()
        .filter(alert -> text(alert, "state").equals("firing"))
        .toList();
  }

  /** The labels of each series for which a query has had a finite value since the start. */
  List<JsonObject> ever(String query) throws IOException, InterruptedException {
    String finite = "abs(" + query + ") < Inf";
    return objects(sinceStart("query_range", finite), "data", "result", "metric");
  }

  /** The exemplars of the series that a query reads. */
  List<JsonObject> exemplars(String query) throws IOException, InterruptedException {
    return objects(sinceStart("query_exemplars", query), "data", "exemplars");
  }

  /** Prometheus's own metrics. */
  String metrics() throws IOException, InterruptedException {
    return api.send("GET", "/metrics");
  }

  private JsonObject sinceStart(String endpoint, String query)
      throws IOException, InterruptedException {
    return get(
        "%s?step=%dms&start=%s&end=%s&query=%s"
            .formatted(
                endpoint,
                interval.dividedBy(2).toMillis(),
                started,
                Instant.now(),
                URLEncoder.encode(query, UTF_8)));
  }

  private JsonObject get(String path) throws IOException, InterruptedException {
    return JsonParser.parseString(api.send("GET", "/api/v1/" + path)).getAsJsonObject();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
