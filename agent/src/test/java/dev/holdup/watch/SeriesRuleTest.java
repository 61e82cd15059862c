package dev.holdup.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.clock.Clock;
import dev.holdup.config.LockOptions;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Listener;
import dev.holdup.model.LockSnapshot;
import dev.holdup.model.Snapshot;
import dev.holdup.record.Simulation;
import dev.holdup.site.Site.Operation;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SeriesRuleTest {
  private final Simulation simulation =
      new Simulation(
          1,
          Map.of(
              "named", new LockOptions(null, null, null, "payments", List.of(), Set.of(), false),
              "ignored", new LockOptions(null, null, null, null, List.of(), Set.of(), true)));
  private final Rounds rounds =
      new Rounds(simulation.recording, Simulation.NO_CLASS_FILES, new Listener() {});

  @Test
  void pastTheCapNamesFoldAndTotalsStayRight() {
    List<Simulation.Counter> alive = new ArrayList<>();
    for (String name : List.of("first", "second", "third", "named", "ignored")) {
      Simulation.Counter permits = simulation.create(name, 3);
      alive.add(permits);
      permits.take(simulation.site(Operation.ACQUIRE, name, getClass(), "use"), 1);
      rounds.snapshot();
    }
    Snapshot snapshot = rounds.snapshot();
    assertThat(snapshot.series())
        .extracting(LockSnapshot::lock, LockSnapshot::acquisitions, lock -> lock.permits().limit())
        .containsExactly(tuple("first", 1L, 3L), tuple("payments", 1L, 3L), tuple("other", 2L, 6L));
    assertThat(snapshot.locks())
        .extracting(LockSnapshot::lock)
        .containsExactlyInAnyOrder("first", "second", "third", "payments");
    assertThat(snapshot.health().counts()).containsEntry(Health.Count.NAMES_FOLDED, 2L);
    assertThat(alive).allMatch(permits -> permits.available() == 2);
  }

  @Test
  void aLockThatNobodyWaitedForMakesWayForOneThatMatters() {
    LockStats startUp = simulation.recording.stats.named("start-up", Kind.MONITOR);
    startUp.acquisitions.add(1);
    startUp.markNotable();
    assertThat(rounds.snapshot().series())
        .extracting(LockSnapshot::lock)
        .containsExactly("start-up");
    simulation.recording.stats.named("cache", Kind.MONITOR).waits.add(Clock.SECONDS, 1);
    assertThat(rounds.snapshot().series())
        .extracting(LockSnapshot::lock, LockSnapshot::acquisitions)
        .containsExactly(tuple("cache", 0L), tuple("other", 1L));
  }

  @Test
  void aLockGetsSeriesWithItsTotalsOnceItsWaitsAddUp() {
    LockStats stats = simulation.recording.stats.named("cache", Kind.MONITOR);
    stats.use(true);
    stats.acquisitions.add(7);
    stats.waits.add(15 * Clock.MILLIS, 1);
    assertThat(rounds.snapshot().series()).isEmpty();
    stats.waits.add(15 * Clock.MILLIS, 1);
    assertThat(rounds.snapshot().series()).singleElement().returns(7L, LockSnapshot::acquisitions);
  }
}
