package dev.holdup.dashboards;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import dev.holdup.testkit.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the tests of each Spring service share. Its scenes play one after another in one JVM, so
 * each must also get past what the ones before have left. The leak comes last, since it lasts.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class ServiceScenes {
  static final int LAST = Integer.MAX_VALUE;
  static final int POOL_SIZE = 4;

  private static final long PAUSE_MILLIS = 100;

  Postgres database;
  Upstream upstream;
  Service service;
  Callers callers;

  private final List<AutoCloseable> causes = new ArrayList<>();
  private Path folder;

  /** Starts the service on this port. */
  abstract Launch launch(int port);

  /** One request of each kind that succeeds. */
  abstract List<String> paths();

  /** The names of its limits, without its server's own and its executors. */
  abstract Set<String> pools();

  @BeforeAll
  void start(@TempDir Path temporary) throws Exception {
    folder = temporary;
    database = new Postgres();
    upstream = new Upstream();
    service = start(Launch.freePort());
    service.awaitStart();
  }

  private Service start(int port) throws IOException {
    return new Service(launch(port), port, Files.createTempDirectory(folder, "prometheus"));
  }

  @AfterAll
  void stop() throws IOException {
    try (Postgres ownDatabase = database;
        Upstream ownUpstream = upstream;
        Service running = service) {
      if (running != null) {
        running.save(Path.of(System.getProperty("servers.output"), getClass().getSimpleName()));
      }
    }
  }

  @BeforeEach
  void beginCalm() throws Exception {
    service.awaitCalm();
    callers = new Callers(service.port);
  }

  @AfterEach
  void endTheScene() throws Exception {
    callers.close();
    for (AutoCloseable cause : causes) {
      cause.close();
    }
    causes.clear();
    assertThat(service.jvm.metrics().sum("holdup_agent_errors_total")).isZero();
  }

  /** Keeps up a cause of trouble until the scene ends, with a crowd on the path that it affects. */
  void play(AutoCloseable cause, int crowd, String path) {
    causes.add(cause);
    callers.add(crowd, path, PAUSE_MILLIS);
  }

  /** Loses all connections on an error path, and has a crowd ask for one. */
  void leakAll() throws Exception {
    for (int i = 0; i < POOL_SIZE; i++) {
      assertThat(Callers.get(service.port, "/export/pdf")).isEqualTo(503);
    }
    callers.add(8, "/stock/1", PAUSE_MILLIS);
  }

  @Test
  @Order(1)
  void healthIsQuietAndHasFewSeries() throws Exception {
    for (String path : paths()) {
      assertThat(Callers.get(service.port, path)).as(path).isEqualTo(200);
      callers.add(1, path, PAUSE_MILLIS);
    }
    eventually(Duration.ofMinutes(2), () -> assertThat(callers.served()).isGreaterThan(800));
    assertThat(service.jvm.findings()).isEmpty();
    assertThat(Shipped.objects(service.jvm.report(), "incidents")).isEmpty();
    assertThat(service.alerts()).isEmpty();
    assertThat(service.jvm.metrics().seriesCount()).isLessThanOrEqualTo(500);
    assertThat(Shipped.objects(service.jvm.report(), "locks"))
        .map(lock -> lock.get("library").getAsBoolean())
        .isSorted();
    assertThat(service.limits()).containsAll(pools());
  }

  @Test
  @Order(2)
  void namesDoNotDependOnTheFirstRequest() throws Exception {
    List<String> backwards = new ArrayList<>(paths());
    Collections.reverse(backwards);
    try (Service second = start(Launch.freePort())) {
      second.awaitStart();
      askForAll(second, backwards);
      eventually(() -> assertThat(poolsOf(second)).isEqualTo(poolsOf(service)));
    }
  }

  @Test
  @Order(3)
  void namesAreTheSameAfterAnAttach() throws Exception {
    int port = Launch.freePort();
    Path own = Files.createTempDirectory(folder, "prometheus");
    try (Service second = new Service(launch(port).withoutAgent(), port, own)) {
      second.awaitStart();
      askForAll(second, paths());
      Cli.attach(second.jvm, "leak=1m");
      askForAll(second, paths());
      eventually(() -> assertThat(poolsOf(second)).isEqualTo(poolsOf(service)));
    }
  }

  private static void askForAll(Service one, List<String> paths) throws Exception {
    for (String path : paths) {
      assertThat(Callers.get(one.port, path)).as(path).isEqualTo(200);
    }
  }

  /** An executor has series only once it has been full, and a connector's name has its port. */
  private static List<String> poolsOf(Service one) throws IOException {
    return Shipped.objects(one.jvm.report(), "locks").stream()
        .filter(lock -> lock.has("permits") && !Shipped.text(lock, "kind").equals("executor"))
        .map(lock -> Shipped.text(lock, "lock").replace(String.valueOf(one.port), "PORT"))
        .sorted()
        .toList();
  }
}
