package dev.holdup.export.otlp;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.export.report.IncidentText;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Cuts incidents into the stretches for which they stalled without a break. Each is one span. */
final class Stretches {
  /** For each incident that can still resume, how long it had stalled at its last end. */
  private final Map<Long, Double> stalledSeconds = new HashMap<>();

  private final RateLimit limit = Rate.SPANS_OF_INCIDENTS.limit();
  private final Consumer<SpanQueue.Stalled> spans;
  private final Health health;
  private final LongSupplier nanos;

  Stretches(Consumer<SpanQueue.Stalled> spans, Health health, LongSupplier nanos) {
    this.spans = spans;
    this.health = health;
    this.nanos = nanos;
  }

  synchronized void changed(Incident incident, Incident.Change change) {
    switch (change) {
      case ENDED, CUT_SHORT -> end(incident);
      case CLOSED -> stalledSeconds.remove(incident.id());
      case BEGAN, WORSENED, RESUMED -> {}
    }
  }

  private void end(Incident incident) {
    Double before = stalledSeconds.put(incident.id(), incident.stalledSeconds());
    Instant end = IncidentText.latest(incident);
    Instant start =
        before == null
            ? incident.started()
            : end.minusNanos(Math.round((incident.stalledSeconds() - before) * 1e9));
    if (limit.take(nanos.getAsLong())) {
      spans.accept(new SpanQueue.Stalled(incident, start, end));
    } else {
      health.add(Health.Count.SPANS_DROPPED_RATE, 1);
    }
  }
}
