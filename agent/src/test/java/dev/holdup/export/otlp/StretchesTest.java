package dev.holdup.export.otlp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Incident.Change;
import dev.holdup.base.model.Listener;
import dev.holdup.export.Snapshots;
import dev.holdup.export.report.PlayedIncident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StretchesTest implements Listener {
  private final List<SpanQueue.Stalled> spans = new ArrayList<>();
  private final Health health = new Health("1");
  private long now;
  private final Stretches stretches = new Stretches(spans::add, health, () -> now * Clock.SECONDS);

  @Override
  public void changed(Incident incident, Change change) {
    stretches.changed(incident, change);
  }

  private static long second(Instant time) {
    return Duration.between(Snapshots.STARTED, time).toSeconds();
  }

  @Test
  void aSpanLeavesOutTheGapBeforeIt() {
    PlayedIncident incident = new PlayedIncident(1, this, () -> now);
    for (Change change :
        List.of(
            Change.BEGAN,
            Change.ENDED,
            Change.RESUMED,
            Change.WORSENED,
            Change.ENDED,
            Change.RESUMED,
            Change.CUT_SHORT)) {
      now += 10;
      incident.tell(change);
    }
    assertThat(spans)
        .map(span -> second(span.start()) + "-" + second(span.end()))
        .containsExactly("0-20", "30-50", "60-70");
  }

  @Test
  void aBurstIsLimitedAndTheRestCounted() {
    for (int id = 0; id < 60; id++) {
      new PlayedIncident(id, this, () -> now).tell(Change.ENDED);
    }
    assertThat(spans).hasSize(50);
    assertThat(health.read().counts()).containsEntry(Health.Count.SPANS_DROPPED_RATE, 10L);
  }
}
