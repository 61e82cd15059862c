package dev.holdup.dashboards;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases in {@code variables.test.cjs} against a Prometheus that scrapes a fixed page. */
class GrafanaVariablesIT {
  private static final Path SOURCES = Path.of("src/test/variables");

  @Test
  void dashboardsShowTheChosenLock(@TempDir Path project) throws Exception {
    for (String name : List.of("package.json", "grafana.cjs", "variables.test.cjs")) {
      Files.copy(SOURCES.resolve(name), project.resolve(name));
    }
    Run.of(
            "npm",
            "install",
            "--prefix",
            project.toString(),
            "--ignore-scripts",
            "--no-audit",
            "--legacy-peer-deps")
        .assertSuccess();

    byte[] page = Files.readAllBytes(SOURCES.resolve("metrics.txt"));
    HttpServer agent =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    agent.createContext(
        "/metrics",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4");
            exchange.sendResponseHeaders(200, page.length);
            exchange.getResponseBody().write(page);
          }
        });
    agent.start();
    try (Prometheus prometheus =
        Prometheus.inRealTime(
            project, Duration.ofSeconds(1), Map.of("shop", agent.getAddress().getPort()))) {
      prometheus.awaitFirstScrape();
      Run.of(
              "node",
              project.resolve("variables.test.cjs").toString(),
              "grafana",
              "http://127.0.0.1:" + prometheus.port())
          .assertSuccess();
    } finally {
      agent.stop(0);
    }
  }
}
