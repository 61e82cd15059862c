package dev.holdup.stats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.record.Simulation;
import java.util.List;
import org.junit.jupiter.api.Test;

class StatsTableTest {
  private final Health health = new Health("test");
  private final StatsTable table = new StatsTable(new Simulation().recording.tuning, health, 4);

  @Test
  void aFullTableCountsWhatItTurnsAwayAndKeepsAReserve() {
    List.of("a", "b").forEach(name -> table.retain(name, Kind.MONITOR, false));
    LockStats last = table.retain("c", Kind.MONITOR, false);

    assertThat(table.retain("application", Kind.MONITOR, true).name).isEqualTo("application");
    assertThat(table.retain("d", Kind.MONITOR, false).name).isEqualTo(StatsTable.OTHER);
    assertThat(health.read().counts()).containsEntry(Health.Count.UNTRACKED_NAMES, 1L);
    assertThat(table.all()).contains(last).hasSize(5);
  }

  @Test
  void onlyANameThatNothingRetainsIsForgottenAndItCanComeBack() {
    LockStats kept = table.retain("kept", Kind.MONITOR, false);
    LockStats dropped = table.retain("dropped", Kind.MONITOR, false);
    dropped.release();

    assertThat(table.forget(List.of(kept, dropped))).containsExactly(dropped);
    assertThat(table.all()).containsExactly(kept);
    assertThat(dropped.retain()).isFalse();
    assertThat(table.retain("dropped", Kind.MONITOR, false)).isNotSameAs(dropped);
  }
}
