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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The morning after. A service with no option but {@code report} meets a trouble while nobody
 * scrapes it, recovers, and is killed when the trouble comes back. The log alone must explain it,
 * and so must the file alone.
 */
class KilledServiceIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final long PAUSE_MILLIS = 200;
  private static final String ORDERS = "com.acme.orders.";
  private static final String QUOTES = "com.acme.quotes.";
  private static final String VERDICT = "a larger pool would not have helped";

  /** Some seconds of requests, for the incident to be compared with. */
  private static final int HEALTHY_REQUESTS = 250;

  enum Trouble {
    ROW_LOCK("/reserve/1"),
    SLOW_UPSTREAM("/check-out/1");

    private final String path;

    Trouble(String path) {
      this.path = path;
    }

    AutoCloseable begin(Postgres database, Upstream upstream) throws Exception {
      return this == ROW_LOCK ? database.lockRow(1) : upstream.hang();
    }
  }

  /** All that a killed JVM leaves. */
  private record Remains(String log, Path report) {}

  @ParameterizedTest
  @CsvSource({
    "ROW_LOCK,      the database,  Orders.reserve, Api.reserve",
    "SLOW_UPSTREAM, an HTTP reply, Gateway.charge, Api.checkOut"
  })
  void mvc(Trouble trouble, String peer, String root, String endpoint) throws Exception {
    explains(
        night("orders", trouble),
        "hikari:orders; its 4 holders are waiting for %s in %s(".formatted(peer, ORDERS + root),
        List.of(ORDERS + endpoint, ORDERS + "Api.stock"));
  }

  @ParameterizedTest
  @CsvSource({
    "ROW_LOCK,      the database,  Quotes.reserve,  Api.reserve",
    "SLOW_UPSTREAM, an HTTP reply, Quotes.checkOut, Api.checkOut"
  })
  void webFlux(Trouble trouble, String peer, String root, String endpoint) throws Exception {
    explains(
        night("quotes", trouble),
        "connectionFactory; its 4 holders are waiting for %s in %s(".formatted(peer, QUOTES + root),
        List.of(QUOTES + endpoint, QUOTES + "Api.stock"));
  }

  private static void explains(Remains remains, String root, List<String> endpoints)
      throws Exception {
    assertThat(entry(remains.log(), "began")).contains(root, "\n    at ");
    String ended = entry(remains.log(), "ended");
    assertThat(ended).contains("slower_holds", VERDICT);

    List<JsonObject> incidents = objects(Shipped.json(remains.report()), "incidents");
    assertThat(incidents).hasSize(1);
    JsonObject incident = incidents.get(0);
    assertThat(incident.keySet()).doesNotContain("ended");
    assertThat(text(incident, "message")).contains(root, VERDICT);
    assertThat(text(incident, "cause")).isEqualTo("slower_holds");
    // The command wraps its lines.
    String printed = Cli.run("report", remains.report()).succeeded().replaceAll("\\s+", " ");
    assertThat(printed).contains(root, VERDICT);

    for (String endpoint : endpoints) {
      assertThat(ended).contains("affected: " + endpoint);
      assertThat(objects(incident, "affected")).map(one -> text(one, "site")).contains(endpoint);
      assertThat(printed).contains(endpoint);
    }
  }

  /** The first such line of the log, with those that belong to it. */
  private static String entry(String log, String change) {
    String start = "holdup: incident 1 " + change;
    assertThat(log).contains(start);
    return log.substring(log.indexOf(start)).split("\nholdup: ", 2)[0];
  }

  /** Keeps the log and the report in the output folder, to explain a failure. */
  private static Remains night(String name, Trouble trouble) throws Exception {
    Path output =
        Files.createDirectories(
            Path.of(System.getProperty("servers.output"), name + '-' + trouble));
    Path report = output.resolve("report.json");
    Path log = output.resolve("jvm.log");
    Files.deleteIfExists(report);
    int port = Launch.freePort();
    try (Postgres database = new Postgres();
        Upstream upstream = new Upstream();
        Callers callers = new Callers(port);
        Child jvm =
            Service.launch(name, port, database, upstream).options("report=" + report).start()) {
      try {
        Service.awaitStart(jvm);
        // A cold service may stall by itself, so one caller goes first.
        for (String path : List.of(trouble.path, "/stock/2")) {
          assertThat(Callers.get(port, path)).as(path).isEqualTo(200);
        }
        callers.add(8, trouble.path, PAUSE_MILLIS);
        callers.add(2, "/stock/2", PAUSE_MILLIS);
        eventually(PATIENCE, () -> assertThat(callers.served()).isGreaterThan(HEALTHY_REQUESTS));
        try (AutoCloseable first = trouble.begin(database, upstream)) {
          eventually(PATIENCE, () -> assertThat(open(report)).isNotEmpty());
        }
        eventually(PATIENCE, () -> assertThat(open(report)).isEmpty());
        try (AutoCloseable second = trouble.begin(database, upstream)) {
          eventually(PATIENCE, () -> assertThat(open(report)).isNotEmpty());
          ProcessHandle process = ProcessHandle.of(jvm.pid()).orElseThrow();
          assertThat(process.destroyForcibly()).isTrue();
          process.onExit().join();
        }
      } finally {
        Files.writeString(log, jvm.stderr());
      }
    }
    return new Remains(Files.readString(log), report);
  }

  private static List<JsonObject> open(Path report) throws IOException {
    assertThat(report).exists();
    return objects(Shipped.json(report), "incidents").stream()
        .filter(one -> !one.has("ended"))
        .toList();
  }
}
