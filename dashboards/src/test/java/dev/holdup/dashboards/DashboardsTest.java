package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What lets a dashboard be imported into any Grafana as it is. */
class DashboardsTest {
  private static final String DASHBOARDS = "dev.holdup.dashboards.Shipped#dashboards";

  @ParameterizedTest
  @MethodSource(DASHBOARDS)
  void hasAFixedUidAndTheCommonVariables(Path file) throws IOException {
    JsonObject dashboard = Shipped.json(file);
    assertThat(file).hasFileName(text(dashboard, "uid") + ".json");
    assertThat(dashboard.keySet()).doesNotContain("id", "__inputs");
    // Grafana fills in a query twice, so a variable named "lock" would corrupt Scala's Cache$$lock.
    assertThat(objects(dashboard, "templating", "list"))
        .map(variable -> text(variable, "name"))
        .startsWith("chosen_datasource", "chosen_job", "chosen_instance", "chosen_lock");
  }

  @ParameterizedTest
  @MethodSource(DASHBOARDS)
  void everyPanelExplainsItselfAndReadsTheChosenDataSource(Path file) throws IOException {
    List<JsonObject> panels = objects(Shipped.json(file), "panels");
    assertThat(panels).map(panel -> text(panel, "id")).doesNotHaveDuplicates();
    assertThat(panels)
        .filteredOn(panel -> !text(panel, "type").equals("row"))
        .isNotEmpty()
        .allSatisfy(
            panel -> {
              assertThat(text(panel, "description")).isNotBlank();
              assertThat(text(panel.getAsJsonObject("datasource"), "uid"))
                  .isEqualTo("${chosen_datasource}");
            });
  }

  @ParameterizedTest
  @MethodSource(DASHBOARDS)
  void everySelectorObeysTheJobAndInstanceVariables(Path file) throws IOException {
    Pattern unfiltered =
        Pattern.compile(
            "holdup_[\\w:]++(?!\\{job=~\"\\$chosen_job\", instance=~\"\\$chosen_instance\")");
    assertThat(Shipped.queries(Shipped.json(file)))
        .isNotEmpty()
        .allSatisfy(query -> assertThat(query).doesNotContainPattern(unfiltered));
  }

  /** Grafana would take it for the scrape interval when it works out {@code $__rate_interval}. */
  @ParameterizedTest
  @MethodSource(DASHBOARDS)
  void noPanelOrQuerySetsAnInterval(Path file) throws IOException {
    assertThat(file).content().doesNotContain("\"interval\":");
  }
}
