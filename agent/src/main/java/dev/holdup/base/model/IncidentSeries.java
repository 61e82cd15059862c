package dev.holdup.base.model;

/**
 * The metrics of one lock's part in the incidents with one root.
 *
 * @param generation see {@link LockSnapshot#generation}
 * @param waiters zero unless such an incident is open
 */
public record IncidentSeries(
    Object generation, String lock, Kind kind, String root, long waiters, double seconds) {}
