package dev.holdup.record.pools;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.holdup.testkit.Child;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import programs.pools.KeyedPeaks;
import programs.pools.Peaks;

/** The peak demand of real semaphores and pools, as the report gives it. */
class PeakDemandIT {
  @Test
  void eachLimitHasTheNumberOfItsCallers() throws Exception {
    try (Child jvm = Versions.NEWEST.launch(Peaks.class).start()) {
      jvm.runTo("done");

      eventually(
          () ->
              assertThat(figures(jvm.report()))
                  .containsEntry("bulkhead", "12 of 4")
                  .containsEntry("polled", "3 of 1")
                  .containsEntry("contended", "8 of 2")
                  .containsEntry("requestFromOneThread()", "10 of 2")
                  .containsEntry("hikari:small", "7 of 3")
                  .containsEntry("hikari:roomy", "6 of 50"));
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  /** The newest HttpClient 5 cannot connect without its HTTP/2 module, which the tests lack. */
  @Test
  void aKeyedPoolHasItsWorstKeysFigureOrThatOfItsTotal() throws Exception {
    try (Child jvm = Versions.OLDEST.launch(KeyedPeaks.class).start()) {
      jvm.runTo("done");

      eventually(
          () ->
              assertThat(figures(jvm.report()))
                  .containsEntry("routes4", "9 of 2")
                  .containsEntry("routes5", "9 of 2")
                  .containsEntry("ownLimit4", "4 of 1")
                  .containsEntry("ownLimit5", "4 of 1")
                  .containsEntry("lax", "4 of 1")
                  .containsEntry("total4", "8 of 6")
                  .containsEntry("total5", "8 of 6")
                  .containsEntry("keyed", "7 of 3")
                  .containsEntry("manyKeys", "6 of 8"));
      assertThat(jvm.metrics().sum("holdup_agent_errors_total")).isZero();
    }
  }

  private static Map<String, String> figures(JsonObject report) {
    Map<String, String> figures = new HashMap<>();
    for (JsonElement element : report.getAsJsonArray("locks")) {
      JsonObject lock = element.getAsJsonObject();
      JsonObject demand = lock.getAsJsonObject("demand");
      figures.put(
          lock.get("lock").getAsString().replaceFirst("^programs\\.pools\\.\\w+\\.", ""),
          demand == null ? "none" : demand.get("peak") + " of " + demand.get("limit"));
    }
    return figures;
  }
}
