package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.base.model.Outcome;
import dev.holdup.base.model.Snapshot;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.LockStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SeriesRuleTest {
  private final Simulation simulation =
      new Simulation(
          1,
          Map.of(
              "named", new LockOptions(null, null, null, "payments", List.of(), Set.of(), false),
              "ignored", new LockOptions(null, null, null, null, List.of(), Set.of(), true)));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});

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
    LockStats startUp = monitor("start-up");
    startUp.acquisitions.add(1);
    startUp.markNotable();
    assertThat(rounds.snapshot().series())
        .extracting(LockSnapshot::lock)
        .containsExactly("start-up");
    monitor("cache").waits.add(Clock.SECONDS, 1);
    assertThat(rounds.snapshot().series())
        .extracting(LockSnapshot::lock, LockSnapshot::acquisitions)
        .containsExactly(tuple("cache", 0L), tuple("other", 1L));
  }

  @Test
  void aLibrarysLockHasSeriesOnlyWhileItCostsMuchAndYieldsToTheApplications() {
    LockStats jar = librarys(simulation, "jar");
    jar.waits.add(Clock.SECONDS / 2, 1);
    jar.failed(Outcome.REJECTED, 1000);
    assertThat(acquisitions()).isEmpty();
    jar.waits.add(Clock.SECONDS, 10);
    assertThat(acquisitions()).containsOnlyKeys("jar");
    simulation.pass(Duration.ofMinutes(6));
    assertThat(acquisitions()).isEmpty();
    jar.waits.add(Clock.SECONDS, 100);
    assertThat(acquisitions()).containsOnlyKeys("jar");
    monitor("cache").waits.add(Clock.SECONDS / 10, 1);
    assertThat(acquisitions()).containsOnlyKeys("cache", "other");
  }

  @Test
  void aStarvedStartGivesSeriesToTheWorstThreeOfTheLibrariesLocks() {
    Simulation roomy = new Simulation();
    Rounds its = new Rounds(roomy.parts, new LoadedClasses(), new Listener() {});
    for (int i = 10; i < 50; i++) {
      librarys(roomy, "jar" + i).waits.add(Clock.SECONDS, i);
    }
    LockStats own = librarys(roomy, "cache");
    own.markApplications();
    own.waits.add(Clock.SECONDS / 10, 1);

    Snapshot snapshot = its.snapshot();
    assertThat(snapshot.series()).hasSize(4);
    assertThat(snapshot.locks())
        .extracting(LockSnapshot::lock)
        .containsExactly("cache", "jar49", "jar48", "jar47");
  }

  @Test
  void aSlowHoldThatNobodyWaitsForHasSeriesOnlyForAWhile() {
    LockStats startUp = monitor("start-up");
    startUp.acquisitions.add(3);
    startUp.markNotable();
    assertThat(acquisitions()).isEqualTo(Map.of("start-up", 3L));

    simulation.pass(Duration.ofMinutes(3));
    startUp.markNotable();
    assertThat(acquisitions()).isEmpty();

    startUp.acquisitions.add(2);
    startUp.waits.add(Clock.SECONDS, 1);
    assertThat(acquisitions()).isEqualTo(Map.of("start-up", 5L));
    assertThat(rounds.snapshot().health().counts()).containsEntry(Health.Count.NAMES_FOLDED, 0L);
  }

  @Test
  void anHourOfQuietTakesSeriesBackButNotASemaphoresOrANamedLocks() {
    Simulation.Counter permits = simulation.create("permits", 1);
    LockStats cache = monitor("cache");
    cache.waits.add(Clock.SECONDS, 1);
    monitor("named");
    assertThat(acquisitions()).containsOnlyKeys("permits", "cache", "payments");

    simulation.pass(Duration.ofMinutes(59));
    cache.waits.add(15 * Clock.MILLIS, 1);
    assertThat(acquisitions()).containsOnlyKeys("permits", "cache", "payments");
    simulation.pass(Duration.ofMinutes(2));
    assertThat(acquisitions()).containsOnlyKeys("permits", "payments");
    cache.waits.add(15 * Clock.MILLIS, 1);
    assertThat(acquisitions()).containsOnlyKeys("permits", "payments");
    assertThat(permits.available()).isOne();
  }

  @Test
  void locksThatAreAlikeDoNotTakeTurnsAndOldTroubleYields() {
    LockStats first = monitor("first");
    LockStats second = monitor("second");
    first.waits.add(Clock.SECONDS, 1);
    for (int minute = 0; minute < 20; minute++) {
      assertThat(acquisitions()).containsKey("first");
      simulation.pass(Duration.ofMinutes(1));
      (minute % 2 == 0 ? second : first).waits.add(2 * Clock.SECONDS, 1);
    }
    for (int minute = 0; minute < 15; minute++) {
      simulation.pass(Duration.ofMinutes(1));
      second.waits.add(Clock.SECONDS, 1);
      rounds.inspect();
    }
    assertThat(acquisitions()).containsOnlyKeys("second", "other");
  }

  @Test
  void aSemaphoreThatRefusesTakesThePlaceOfOneThatNeverHas() {
    List<Simulation.Counter> both =
        List.of(simulation.create("idle", 1), simulation.create("full", 1));
    assertThat(acquisitions()).containsOnlyKeys("idle", "other");

    both.get(1).take(simulation.site(Operation.ACQUIRE, "full", getClass(), "use"), 2);

    assertThat(rounds.snapshot().series())
        .extracting(LockSnapshot::lock, lock -> lock.failures().get(Outcome.REJECTED))
        .containsExactly(tuple("full", 1L), tuple("other", 0L));
  }

  @Test
  void aLockThatLeavesOtherIsStillListedWithAllItsTotals() {
    monitor("first").waits.add(Clock.SECONDS, 1);
    assertThat(acquisitions()).containsOnlyKeys("first");
    LockStats second = monitor("second");
    second.acquisitions.add(100);
    second.waits.add(Clock.SECONDS, 1);
    assertThat(acquisitions()).containsEntry("other", 100L);

    second.acquisitions.add(5);
    second.waits.add(60 * Clock.SECONDS, 1);

    assertThat(acquisitions()).containsEntry("second", 5L);
    assertThat(rounds.snapshot().locks())
        .extracting(LockSnapshot::lock, LockSnapshot::acquisitions)
        .contains(tuple("second", 105L));
  }

  @Test
  void whateverComesAndGoesNoSeriesFallsAndTheirSumIsRight() {
    Random random = new Random(1);
    List<LockStats> live = new ArrayList<>();
    Map<String, Long> before = Map.of();
    long total = 0;
    for (int step = 0; step < 400; step++) {
      if (live.size() < 4) {
        live.add(monitor("lock" + step));
      }
      LockStats stats = live.get(live.size() < 4 ? live.size() - 1 : random.nextInt(live.size()));
      total += step;
      stats.acquisitions.add(step);
      stats.waits.add((20 * Clock.MILLIS) << random.nextInt(12), 1);
      if (live.size() == 4 && random.nextInt(8) == 0) {
        live.remove(0).release();
      }
      // Under ten minutes in all, so that places change hands and no series rests.
      simulation.pass(Duration.ofMillis(random.nextInt(1400)));
      rounds.inspect();
      if (random.nextBoolean()) {
        Map<String, Long> now = acquisitions();
        before.forEach(
            (lock, count) ->
                assertThat(now.getOrDefault(lock, count)).isGreaterThanOrEqualTo(count));
        assertThat(now.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(total);
        before = now;
      }
    }
    assertThat(simulation.parts.stats.all()).hasSizeLessThanOrEqualTo(6);
  }

  private LockStats monitor(String name) {
    LockStats stats = librarys(simulation, name);
    stats.markApplications();
    return stats;
  }

  private static LockStats librarys(Simulation simulation, String name) {
    LockStats stats = simulation.parts.stats.retain(name, Kind.MONITOR, true);
    stats.use(true);
    return stats;
  }

  private Map<String, Long> acquisitions() {
    return rounds.snapshot().series().stream()
        .collect(Collectors.toMap(LockSnapshot::lock, LockSnapshot::acquisitions));
  }

  @Test
  void aLockGetsSeriesWithItsTotalsOnceItsWaitsAddUp() {
    LockStats stats = monitor("cache");
    stats.use(true);
    stats.acquisitions.add(7);
    stats.waits.add(15 * Clock.MILLIS, 1);
    assertThat(rounds.snapshot().series()).isEmpty();
    stats.waits.add(15 * Clock.MILLIS, 1);
    assertThat(rounds.snapshot().series()).singleElement().returns(7L, LockSnapshot::acquisitions);
  }
}
