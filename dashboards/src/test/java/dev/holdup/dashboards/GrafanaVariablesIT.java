package dev.holdup.dashboards;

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

    try (MetricsPage agent = new MetricsPage(Files.readString(SOURCES.resolve("metrics.txt")));
        Prometheus prometheus =
            Prometheus.inRealTime(project, Duration.ofSeconds(1), Map.of("shop", agent.port()))) {
      prometheus.awaitFirstScrape();
      Run.of(
              "node",
              project.resolve("variables.test.cjs").toString(),
              "grafana",
              "http://127.0.0.1:" + prometheus.port())
          .assertSuccess();
    }
  }
}
