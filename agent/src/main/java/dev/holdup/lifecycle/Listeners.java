package dev.holdup.lifecycle;

import dev.holdup.base.model.Episode;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Listener;
import dev.holdup.base.model.TraceContext;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells each exporter of each event. One that fails is counted, and the others still hear. */
final class Listeners implements Listener {
  private final List<Listener> all = new CopyOnWriteArrayList<>();
  private final Health health;

  Listeners(Health health) {
    this.health = health;
  }

  void add(Listener listener) {
    all.add(listener);
  }

  @Override
  public void found(Finding finding, @Nullable TraceContext parent) {
    tell(listener -> listener.found(finding, parent));
  }

  @Override
  public void happened(Episode episode) {
    tell(listener -> listener.happened(episode));
  }

  @Override
  public void changed(Incident incident, Incident.Change change) {
    tell(listener -> listener.changed(incident, change));
  }

  private void tell(Consumer<Listener> event) {
    for (Listener listener : all) {
      try {
        event.accept(listener);
      } catch (RuntimeException | LinkageError e) {
        health.add(Health.Count.ERRORS_EXPORTER, 1);
      }
    }
  }
}
