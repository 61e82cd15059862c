package dev.holdup.model;

import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * Everything the agent knows at one moment. Metrics, report and page all read this.
 *
 * @param series the locks that have metric series, with the rest folded into {@code other}
 * @param locks the locks worth listing under their real names, the application's first, and then
 *     longest total wait first
 * @param stalls most waiters first
 * @param unwatched the kinds that the options leave out
 * @param outAtExit in the last one before the JVM ends, what was never given back. These have the
 *     form of findings and are none, since a correct program may end that way too.
 */
public record Snapshot(
    Instant time,
    Instant started,
    List<LockSnapshot> series,
    List<LockSnapshot> locks,
    List<Stall> stalls,
    List<Finding> findings,
    Set<Kind> unwatched,
    Health.Reading health,
    List<Finding> outAtExit) {
  public Snapshot(
      Instant time,
      Instant started,
      List<LockSnapshot> series,
      List<LockSnapshot> locks,
      List<Stall> stalls,
      List<Finding> findings,
      Set<Kind> unwatched,
      Health.Reading health) {
    this(time, started, series, locks, stalls, findings, unwatched, health, List.of());
  }

  public Snapshot withOutAtExit(List<Finding> out) {
    return new Snapshot(time, started, series, locks, stalls, findings, unwatched, health, out);
  }
}
