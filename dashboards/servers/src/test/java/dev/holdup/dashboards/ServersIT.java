package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.holdup.testkit.Scrape;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import programs.servers.Server;

/**
 * Healthy, real servers give no finding, no incident and no alert. They run side by side through
 * start, load, idleness and shutdown, under the agent's default settings and the shipped rules in
 * real time.
 *
 * <p>System properties: {@code servers.load} and {@code servers.idle} in seconds, and {@code
 * servers.only} with names such as {@code tomcat-nio2,kafka}.
 */
class ServersIT {
  /** Its locks and conditions, Semaphore and Object, which every JVM has rewritten. */
  private static final int JDK_CLASSES = 7;

  private static final Duration LOAD = Duration.ofSeconds(Long.getLong("servers.load", 140));
  private static final Duration IDLE = Duration.ofSeconds(Long.getLong("servers.idle", 180));
  private static final Duration SCRAPE_INTERVAL = Duration.ofSeconds(15);

  /** Time for the agent to notice what a shutdown left behind, such as an abandoned lock. */
  private static final Duration AFTER_SHUTDOWN = Duration.ofSeconds(10);

  /** Well below what any of the loads aims for, so that a busy machine reaches it too. */
  private static final int LEAST_WORK_PER_SECOND = 5;

  static final List<ServerRun> runs = new ArrayList<>();

  @TempDir static Path folder;
  @AutoClose static Prometheus prometheus;

  @BeforeAll
  static void runTheServers() throws Exception {
    for (Server server : chosen()) {
      runs.add(new ServerRun(server, folder, Path.of(System.getProperty("servers.output"))));
    }
    prometheus =
        Prometheus.inRealTime(
            folder,
            SCRAPE_INTERVAL,
            runs.stream().collect(toMap(ServerRun::toString, ServerRun::agentPort)));
    each(ServerRun::awaitStart);
    eventually(
        Duration.ofMinutes(1), () -> assertThat(prometheus.ever("up == 1")).hasSameSizeAs(runs));
    each(ServerRun::startLoad);
    Thread.sleep(LOAD.toMillis());
    each(ServerRun::stopLoad);
    for (long rested = 0; rested < IDLE.toSeconds(); rested += SCRAPE_INTERVAL.toSeconds()) {
      Thread.sleep(SCRAPE_INTERVAL.toMillis());
      each(ServerRun::noteIdleStalls);
    }
    each(ServerRun::stopServer);
    Thread.sleep(AFTER_SHUTDOWN.toMillis());
    each(ServerRun::exit);
  }

  @AfterAll
  static void endTheJvms() {
    assertAll(runs.stream().map(run -> run::close));
  }

  @ParameterizedTest(name = "{0}", autoCloseArguments = false)
  @FieldSource("runs")
  void loadWasServed(ServerRun run) {
    assertThat(run.workDone())
        .as("the work that %s did", run)
        .isGreaterThan(LOAD.toSeconds() * LEAST_WORK_PER_SECOND);
  }

  @ParameterizedTest(name = "{0}", autoCloseArguments = false)
  @FieldSource("runs")
  void agentWatchedWithoutErrors(ServerRun run) {
    Scrape scrape = run.lastScrape();
    // A healthy server whose locks are all a library's has no series, and so no acquisitions.
    assertThat(scrape.sum("holdup_agent_classes_rewritten_total"))
        .as("the classes rewritten in %s", run)
        .isGreaterThan(JDK_CLASSES);
    assertThat(scrape.lines("holdup_agent_errors_total")).isNotEmpty();
    assertThat(scrape.sum("holdup_agent_errors_total"))
        .as("%s in %s", scrape.lines("holdup_agent_errors_total"), run)
        .isZero();
  }

  @ParameterizedTest(name = "{0}", autoCloseArguments = false)
  @FieldSource("runs")
  void agentFoundNothing(ServerRun run) {
    assertThat(run.findings()).as("the findings in %s", run).isEmpty();
    assertThat(run.idleStalls()).as("the stalls of the idle %s", run).isEmpty();
    assertThat(run.incidents()).as("the incidents of %s", run).isEmpty();
  }

  @ParameterizedTest(name = "{0}", autoCloseArguments = false)
  @FieldSource("runs")
  void noAlertFired(ServerRun run) throws Exception {
    long scrapes = LOAD.plus(IDLE).dividedBy(SCRAPE_INTERVAL);
    assertThat(prometheus.ever("sum_over_time(up{job='%s'}[1d]) >= %d".formatted(run, scrapes)))
        .as("%s was scraped %d times", run, scrapes)
        .isNotEmpty();
    assertThat(prometheus.ever("ALERTS{alertstate='firing', job='%s'}".formatted(run)))
        .as("the alerts on %s", run)
        .isEmpty();
  }

  @Test
  void rulesWereEvaluated() throws Exception {
    Scrape own = new Scrape(prometheus.metrics());
    assertThat(own.sum("prometheus_rule_evaluations_total")).isPositive();
    assertThat(own.sum("prometheus_rule_evaluation_failures_total")).isZero();
  }

  private static List<Server> chosen() {
    String names = System.getProperty("servers.only", "");
    return names.isBlank()
        ? List.of(Server.values())
        : Arrays.stream(names.split(",", -1)).map(Server::named).distinct().toList();
  }

  private interface Step {
    void take(ServerRun run) throws Exception;
  }

  private static void each(Step step) throws Exception {
    for (ServerRun run : runs) {
      step.take(run);
    }
  }
}
