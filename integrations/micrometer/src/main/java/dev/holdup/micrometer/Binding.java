package dev.holdup.micrometer;

/**
 * The agent's series in one registry.
 *
 * @param target the object that receives the series. Two Prometheus registries can share one.
 * @param add is run once, before the first {@code update}
 * @param update adds the series that have come since it last ran, and removes those that have gone
 * @param remove takes all of them out of the registry
 */
record Binding(Object target, Runnable add, Runnable update, Runnable remove) {
  /** For a Prometheus collector, which needs no updates because each scrape asks it afresh. */
  static Binding of(Object target, Runnable register, Runnable unregister) {
    return new Binding(target, register, () -> {}, unregister);
  }
}
