package dev.holdup.export.instruments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.holdup.export.Snapshots;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FamilyTest {
  @Test
  void everyMetricCrossesTheBridgeUnchanged() {
    for (Instrument instrument : Instruments.ALL) {
      Family family = instrument.read(Snapshots.full());
      assertThat(Family.fromMap(family.toMap())).isEqualTo(family);
    }
  }

  @Test
  void theKeysAndTypesAreThoseThatOtherReleasesUse() {
    Map<String, Object> exemplar =
        Map.of("value", 0.5, "epochMillis", 1234L, "traceId", "ab", "spanId", "cd");
    Map<String, Object> point =
        Map.of(
            "labels", Map.of("lock", "cache"),
            "generation", new Object(),
            "value", 1.5,
            "bounds", List.of(1.0),
            "counts", List.of(3L, 0L),
            "exemplars", List.of(exemplar));
    Map<String, Object> holds =
        Map.of(
            "name", "holdup.hold.duration",
            "prometheusName", "holdup_hold_duration_seconds",
            "unit", "s",
            "help", "Holds.",
            "type", "HISTOGRAM",
            "points", List.of(point));
    assertThat(Family.fromMap(holds).toMap()).isEqualTo(holds);
  }

  @Test
  void aMissingKeySaysWhatToDo() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Family.fromMap(Map.of("name", "holdup.waiters")))
        .withMessageContaining("prometheusName")
        .withMessageContaining("of one release");
  }
}
