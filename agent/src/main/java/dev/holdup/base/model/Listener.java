package dev.holdup.base.model;

import org.jspecify.annotations.Nullable;

/** Hears of events as they are established. Called on the watchdog thread, so it must not block. */
public interface Listener {
  /** A finding is new. The parent is the span in which the guilty call ran, if that is known. */
  default void found(Finding finding, @Nullable TraceContext parent) {}

  default void happened(Episode episode) {}

  default void changed(Incident incident, Incident.Change change) {}
}
