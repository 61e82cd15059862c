package dev.holdup.dashboards;

import static dev.holdup.dashboards.Shipped.objects;
import static dev.holdup.dashboards.Shipped.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** No alert ships without its tests, its runbook entry and its line in the manual. */
class RulesTest {
  static Stream<Named<JsonObject>> alerts() throws IOException {
    return Shipped.rules("alert").stream().map(rule -> Named.of(text(rule, "alert"), rule));
  }

  @ParameterizedTest
  @MethodSource("alerts")
  void hasAFiringAndAQuietCase(JsonObject alert) throws IOException {
    List<JsonObject> cases = new ArrayList<>();
    for (Path file : Shipped.ruleTests()) {
      cases.addAll(objects(Shipped.yaml(file), "tests", "alert_rule_test"));
    }
    assertThat(cases)
        .filteredOn(one -> text(one, "alertname").equals(text(alert, "alert")))
        .map(one -> objects(one, "exp_alerts").isEmpty() ? "quiet" : "firing")
        .contains("quiet", "firing");
  }

  @ParameterizedTest
  @MethodSource("alerts")
  void isInTheManualWithItsSeverityAndDelay(JsonObject alert) throws IOException {
    String severity = text(alert.getAsJsonObject("labels"), "severity");
    assertThat(severity).isIn("critical", "warning", "info");
    assertThat(Path.of("../docs/reference/dashboards.md"))
        .content()
        .contains(
            "| `%s` | %s | %s |".formatted(text(alert, "alert"), severity, text(alert, "for")));
  }

  @ParameterizedTest
  @MethodSource("alerts")
  void linksToAFullRunbookEntry(JsonObject alert) throws IOException {
    String name = text(alert, "alert");
    assertThat(text(alert.getAsJsonObject("annotations"), "runbook_url"))
        .endsWith("runbook.md#" + name.toLowerCase(Locale.ROOT));
    assertThat(Files.readString(Shipped.RUNBOOK).split("(?m)^## "))
        .filteredOn(entry -> entry.lines().limit(1).anyMatch(name::equals))
        .singleElement()
        .asString()
        .containsSubsequence("**Meaning:**", "**Impact:**", "**Diagnosis:**", "**Fix:**");
  }

  @ParameterizedTest
  @MethodSource("alerts")
  void saysWhereToLook(JsonObject alert) {
    String description = text(alert.getAsJsonObject("annotations"), "description");
    assertThat(description).contains("{{ $labels.instance }}");
    if (text(alert, "expr").contains("holdup_incident")) {
      assertThat(description).contains("{{ .Labels.lock }}", "{{ $labels.root }}");
    } else if (!text(alert, "expr").contains("holdup_agent_")) {
      assertThat(description)
          .contains("{{ $labels.lock }}")
          .containsAnyOf("{{ $labels.site }}", "{{ .Labels.holder }}");
    }
  }

  @Test
  void everyPageRestsOnAFindingOtherThanLockOrder() throws IOException {
    assertThat(Shipped.rules("alert"))
        .filteredOn(alert -> text(alert.getAsJsonObject("labels"), "severity").equals("critical"))
        .map(alert -> text(alert, "expr"))
        .isNotEmpty()
        .allSatisfy(
            expr ->
                assertThat(expr)
                    .startsWith("holdup_findings{type=\"")
                    .doesNotContain("lock_order"));
  }
}
