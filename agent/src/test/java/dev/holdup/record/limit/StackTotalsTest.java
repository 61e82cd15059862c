package dev.holdup.record.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.model.Health;
import dev.holdup.record.Simulation;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Site.Operation;
import org.junit.jupiter.api.Test;

class StackTotalsTest {
  private final Simulation simulation = new Simulation();
  private final StackTotals origins = new StackTotals(simulation.parts.health);

  @Test
  void unloadedCodeMakesWayAndWhatIsTurnedAwayIsCounted() {
    StackTraceElement script = new StackTraceElement("Script", "run", null, 1);
    for (int i = 0; i < 200; i++) {
      add(simulation.parts.places.unnamed(script, null, Operation.RELEASE));
    }
    int most = origins.list().size();
    for (int i = 0; i < most + 3; i++) {
      add(
          simulation.parts.places.get(
              simulation.site(Operation.RELEASE, "a", getClass(), "m" + i)));
    }

    assertThat(origins.list()).hasSize(most).noneMatch(one -> one.call().place().isForgotten());
    assertThat(simulation.parts.health.read().counts())
        .containsEntry(Health.Count.UNTRACKED_CANDIDATES, 3L);
  }

  private void add(Place place) {
    origins.add(new Call("main", place, null, null), 1, false, 1);
  }
}
