package dev.holdup.base.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HealthTest {
  @Test
  void whatIsSkippedIsNamedOnceAndAFloodLeavesRoom() {
    Health health = new Health("test");
    for (int i = 0; i < 1000; i++) {
      health.skipped(Health.Count.METHODS_SKIPPED, "Script" + i / 2 + ".run", "full");
    }
    health.skipped(Health.Count.METHODS_SKIPPED, "App.run", "too long");

    assertThat(health.read().counts()).containsEntry(Health.Count.METHODS_SKIPPED, 1001L);
    assertThat(health.read().skipped())
        .hasSize(26)
        .doesNotHaveDuplicates()
        .startsWith("Script0.run: full")
        .endsWith("App.run: too long");
  }
}
