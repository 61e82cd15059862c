package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Cli;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;

/**
 * The morning after. Each service, with no option but {@code report}, meets a row lock and then a
 * slow upstream while nobody scrapes it, and is killed when the upstream hangs again. The log alone
 * must explain both, and so must the file alone.
 */
class KilledServiceIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final long PAUSE_MILLIS = 200;
  private static final int CROWD = 8;

  /** Some seconds of requests, for the incident to be compared with. */
  private static final int HEALTHY_REQUESTS = 400;

  private static final String SLOWER = "would not have helped";

  /** All that a killed JVM leaves. */
  private record Remains(String log, Path report) {}

  @Test
  void mvc() throws Exception {
    Remains remains = night("orders");
    String own = "com.acme.orders.";
    explains(
        remains,
        1,
        "hikari:orders; its 4 holders are waiting for the database in " + own + "Orders.reserve(",
        List.of(own + "Api.reserve", own + "Api.stock"));
    explains(
        remains,
        2,
        "hikari:orders; its 4 holders are waiting for an HTTP reply in " + own + "Gateway.charge(",
        List.of(own + "Api.checkOut", own + "Api.stock"));
  }

  /** No stack shows a borrower or a waiter, so neither a method nor an endpoint is named. */
  @Test
  void webFlux() throws Exception {
    Remains remains = night("quotes");
    String root = "connectionFactory; its permits were taken by reactive pipelines";
    explains(remains, 1, root, List.of());
    explains(remains, 2, root, List.of());
  }

  private static void explains(Remains remains, int id, String root, List<String> endpoints)
      throws Exception {
    assertThat(entry(remains.log(), id, "began")).contains(root);
    assertThat(entry(remains.log(), id, "ended")).contains(SLOWER).contains(endpoints);

    JsonObject incident =
        objects(Shipped.json(remains.report()), "incidents").stream()
            .filter(one -> one.get("id").getAsInt() == id)
            .findFirst()
            .orElseThrow();
    assertThat(text(incident, "message")).contains(root, SLOWER);
    assertThat(text(incident, "cause")).isEqualTo("slower_holds");
    assertThat(objects(incident, "affected")).map(one -> text(one, "site")).containsAll(endpoints);
  }

  /** The first such line of the log, with those that belong to it. */
  private static String entry(String log, int id, String change) {
    String start = "holdup: incident %d %s".formatted(id, change);
    assertThat(log).contains(start);
    return log.substring(log.indexOf(start)).split("\nholdup: ", 2)[0];
  }

  /** Keeps the log and the report in the output folder, to explain a failure. */
  private static Remains night(String name) throws Exception {
    Path output =
        Files.createDirectories(Path.of(System.getProperty("servers.output"), "killed-" + name));
    Path report = output.resolve("report.json");
    Path log = output.resolve("jvm.log");
    Files.deleteIfExists(report);
    int port = Launch.freePort();
    try (Postgres database = new Postgres();
        Upstream upstream = new Upstream();
        Callers bystanders = new Callers(port);
        Child jvm =
            Service.launch(name, port, database, upstream).options("report=" + report).start()) {
      try {
        Service.awaitStart(jvm);
        bystanders.add(2, "/stock/2", PAUSE_MILLIS);
        suffer(jvm, port, 1, "/reserve/1", () -> database.lockRow(1));
        suffer(jvm, port, 2, "/check-out/1", upstream::hang);
        upstream.hang();
        bystanders.add(CROWD, "/check-out/1", PAUSE_MILLIS);
        eventually(PATIENCE, () -> assertThat(open(report)).isNotEmpty());
        assertThat(ProcessHandle.of(jvm.pid()).orElseThrow().destroyForcibly()).isTrue();
      } finally {
        Files.writeString(log, jvm.stderr());
      }
    }
    assertThat(open(report)).as("the incident that it was killed in").hasSize(1);
    assertThat(Cli.run("report", report).succeeded()).contains(SLOWER);
    return new Remains(Files.readString(log), report);
  }

  /** The same crowd asks for the path before the trouble, during it and until its incident ends. */
  private static void suffer(
      Child jvm, int port, int id, String path, Callable<AutoCloseable> trouble) throws Exception {
    try (Callers crowd = new Callers(port)) {
      crowd.add(CROWD, path, PAUSE_MILLIS);
      eventually(PATIENCE, () -> assertThat(crowd.served()).isGreaterThan(HEALTHY_REQUESTS));
      try (AutoCloseable cause = trouble.call()) {
        eventually(PATIENCE, () -> entry(jvm.stderr(), id, "began"));
      }
      eventually(PATIENCE, () -> entry(jvm.stderr(), id, "ended"));
    }
  }

  private static List<JsonObject> open(Path report) throws IOException {
    return objects(Shipped.json(report), "incidents").stream()
        .filter(one -> !one.has("ended"))
        .toList();
  }
}
