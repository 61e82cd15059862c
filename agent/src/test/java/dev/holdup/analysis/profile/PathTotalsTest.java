package dev.holdup.analysis.profile;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PathTotalsTest {
  @Test
  void aFullStoreFoldsPathsAndKeepsTheSum() {
    PathTotals totals = new PathTotals(64);
    for (int i = 0; i < 10_000; i++) {
      totals.add(List.of("main", "caller" + i, "site" + i % 100), "lock" + i % 50, 1000);
    }
    totals.add(List.of("main", "caller0", "site0"), "lock0", 1000);

    Map<List<String>, Long> micros = totals.read().micros();

    assertThat(micros).hasSize(64).containsEntry(List.of("main", "caller0", "site0", "lock0"), 2L);
    assertThat(micros.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(10_001);
  }
}
