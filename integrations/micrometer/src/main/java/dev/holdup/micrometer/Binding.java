package dev.holdup.micrometer;

/** The agent's series in one registry. */
interface Binding {
  /** Adds the series that have come since the last call, and removes those that have gone. */
  default void update() {}

  /** Takes all of them out of the registry. */
  void remove();
}
