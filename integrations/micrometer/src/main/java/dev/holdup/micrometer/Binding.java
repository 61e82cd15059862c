package dev.holdup.micrometer;

/** The agent's series in one registry. */
interface Binding {
  /** The object that receives the series. Two Prometheus registries can share one. */
  Object target();

  /** Called once, before the first {@link #update}. */
  default void add() {}

  /** Adds the series that have come since the last call, and removes those that have gone. */
  default void update() {}

  /** Takes all of them out of the registry. */
  void remove();
}
