package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.LockSnapshot;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.stats.LockStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** When a lock's code gets hooks, and when it loses them. */
class DetailRulesTest {
  private final Simulation simulation = new Simulation(50, Map.of("named", LockOptions.NONE));
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});

  private LockStats lock(String name) {
    LockStats stats = simulation.parts.stats.retain(name, Kind.MONITOR, true);
    stats.use(true);
    return stats;
  }

  /** Lets seconds pass, in each of which so many threads wait on average. */
  private void load(LockStats stats, int seconds, int perSecond, double waiting) {
    for (int i = 0; i < seconds; i++) {
      simulation.pass(Duration.ofSeconds(1));
      stats.acquisitions.add(perSecond);
      stats.waits.add((long) (waiting * Clock.MILLIS), 1000);
      rounds.inspect();
    }
  }

  @Test
  void aLibrarysLockThatBecomesContendedHasHooksAndSeriesWithinTwoSeconds() {
    LockStats jar = lock("jar");
    load(jar, 120, 0, 0.07);
    assertThat(simulation.hooked).isEmpty();
    assertThat(rounds.snapshot().series()).isEmpty();
    load(jar, 2, 0, 0.7);
    assertThat(simulation.hooked).containsEntry("jar", true);
    assertThat(rounds.snapshot().series()).extracting(LockSnapshot::lock).containsExactly("jar");
  }

  @Test
  void oneQueueAtALibrarysLockRewritesNothing() {
    LockStats jar = lock("jar");
    load(jar, 1, 0, 1.5);
    load(jar, 60, 0, 0.03);
    assertThat(simulation.hooked).isEmpty();
  }

  @Test
  void aHotAndHarmlessLockLosesItsHooksAfterHalfAMinute() {
    LockStats hot = lock("hot");
    load(hot, 29, 5000, 0.01);
    assertThat(simulation.hooked).isEmpty();
    load(hot, 12, 5000, 0.01);
    assertThat(simulation.hooked).containsEntry("hot", false);
  }

  @Test
  void aLockKeepsItsHooksIfItIsQuietOrWaitedForOrNamedOrFaulty() {
    load(lock("quiet"), 90, 900, 0);
    load(lock("waited for"), 90, 5000, 0.04);
    load(lock("named"), 90, 5000, 0);
    lock("faulty").markSuspected();
    load(lock("faulty"), 90, 5000, 0);
    assertThat(simulation.hooked).doesNotContainValue(false);
  }

  @Test
  void aLockThatIsContendedEveryFewMinutesSettlesWithItsHooks() {
    LockStats bursty = lock("bursty");
    List<Boolean> changes = new ArrayList<>();
    for (int half = 0; half < 40; half++) {
      load(bursty, half % 2 == 0 ? 180 : 3, 5000, half % 2);
      Boolean hooked = simulation.hooked.get("bursty");
      if (changes.isEmpty() || !changes.get(changes.size() - 1).equals(hooked)) {
        changes.add(hooked);
      }
    }
    assertThat(changes).containsExactly(false, true, false, true);
  }
}
