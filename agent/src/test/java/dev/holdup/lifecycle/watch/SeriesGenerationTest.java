package dev.holdup.lifecycle.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Listener;
import dev.holdup.export.bridge.Families;
import dev.holdup.record.Simulation;
import dev.holdup.scan.follow.LoadedClasses;
import dev.holdup.state.stats.LockStats;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The binder tells by a series' generation whether its totals go on from those that it has counted.
 */
class SeriesGenerationTest {
  private final Simulation simulation = new Simulation(1, Map.of());
  private final Rounds rounds =
      new Rounds(simulation.parts, new LoadedClasses(), new Listener() {});

  private LockStats waitedFor() {
    LockStats stats = simulation.parts.stats.retain("cache", Kind.MONITOR, true);
    stats.use(true);
    stats.markApplications();
    stats.waits.add(Clock.SECONDS, 1);
    return stats;
  }

  /** Those of the first family, the acquisitions. */
  private List<Object> generations() {
    List<?> points = (List<?>) Families.of(rounds.snapshot()).get(0).get("points");
    return points.stream().<Object>map(point -> ((Map<?, ?>) point).get("generation")).toList();
  }

  @Test
  void seriesThatComeBackKeepTheirGenerationUntilTheirNameIsForgotten() {
    LockStats stats = waitedFor();
    List<Object> first = generations();
    simulation.pass(Duration.ofHours(2));
    assertThat(generations()).isEmpty();
    stats.waits.add(Clock.SECONDS, 1);
    assertThat(generations()).hasSize(1).isEqualTo(first);

    stats.release();
    simulation.pass(Duration.ofHours(2));
    assertThat(generations()).isEmpty();
    waitedFor();
    assertThat(generations()).hasSize(1).isNotEqualTo(first);
  }
}
