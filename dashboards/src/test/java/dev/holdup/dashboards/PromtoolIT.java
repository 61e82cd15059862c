package dev.holdup.dashboards;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PromtoolIT {
  @ParameterizedTest
  @MethodSource("dev.holdup.dashboards.Shipped#ruleTests")
  void rulesPassTheirCases(Path cases) throws Exception {
    Run.of("promtool", "test", "rules", cases.toString()).assertSuccess();
  }

  @ParameterizedTest
  @MethodSource("dev.holdup.dashboards.Shipped#dashboards")
  void annotationMarksTheMinutesOfEachIncident(Path file, @TempDir Path folder) throws Exception {
    String query =
        Shipped.text(Shipped.objects(Shipped.json(file), "annotations", "list").get(0), "expr")
            .replaceAll("=~\"\\$\\w+\"", "=~\".*\"")
            .replace("$chosen_lock", "hikari:orders")
            .replace("$__interval", "1m");
    String cases = Files.readString(Path.of("src/test/annotations/cases.yml"));
    Path filled = Files.writeString(folder.resolve("cases.yml"), cases.replace("$QUERY", query));
    Run.of("promtool", "test", "rules", filled.toString()).assertSuccess();
  }

  @ParameterizedTest
  @ValueSource(strings = {"deploy/prometheus.yml", "deploy/compose/prometheus.yml"})
  void exampleConfigurationIsValidWithItsRules(String file) throws Exception {
    Run.of("promtool", "check", "config", "--lint-fatal", file).assertSuccess();
  }
}
