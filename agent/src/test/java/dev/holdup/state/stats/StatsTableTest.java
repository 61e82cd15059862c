package dev.holdup.state.stats;

import static dev.holdup.base.model.FindingType.DEADLOCK;
import static dev.holdup.base.model.FindingType.LONG_HOLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.budget.Room;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.record.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StatsTableTest {
  private final Health health = new Health("test");
  private final StatsTable table =
      new StatsTable(new Simulation().parts.stats.tuning, health, new Room(4));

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
  void aLocksOwnValueBeatsThatOfItsAliasAndTheirListsAddUp() {
    LockOptions own =
        new LockOptions(
            null, null, Duration.ofHours(1), "db", List.of("A.grow"), Set.of(LONG_HOLD), false);
    LockOptions shared =
        new LockOptions(
            5L, null, Duration.ofHours(2), null, List.of("B.grow"), Set.of(DEADLOCK), false);
    StatsTable aliased = new Simulation(10, Map.of("web", own, "db", shared)).parts.stats;

    assertThat(aliased.named("web", Kind.POOL).options)
        .isEqualTo(
            new LockOptions(
                5L,
                null,
                Duration.ofHours(1),
                "db",
                List.of("A.grow", "B.grow"),
                Set.of(LONG_HOLD, DEADLOCK),
                false));
    assertThat(aliased.named("db", Kind.POOL).options).isEqualTo(shared);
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
