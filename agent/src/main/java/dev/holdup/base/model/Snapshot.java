package dev.holdup.base.model;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Everything the agent knows at one moment. Metrics, report and page all read this.
 *
 * @param series the locks that have metric series, with the rest folded into {@code other}
 * @param locks the locks worth listing under their real names, the application's first, and then
 *     longest total wait first
 * @param stalls most waiters first
 * @param incidents the open ones first, and then the latest
 * @param unwatched the kinds that the options leave out
 * @param outAtExit what was never released; only the last snapshot before the JVM ends has any.
 *     They have the form of findings but do not count as such, since a correct program may end that
 *     way too.
 */
public record Snapshot(
    Instant time,
    Instant started,
    List<LockSnapshot> series,
    List<LockSnapshot> locks,
    List<Stall> stalls,
    List<Incident> incidents,
    List<IncidentSeries> incidentSeries,
    List<Finding> findings,
    Set<? extends OpenEnum<Kind>> unwatched,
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
    this(
        time, started, series, locks, stalls, List.of(), List.of(), findings, unwatched, health,
        List.of());
  }

  /** The labels of {@link #unwatched}, in the order of {@link Kind} and then the unknown ones. */
  public List<String> unwatchedLabels() {
    return unwatched.stream()
        .sorted(
            Comparator.comparing(
                    (OpenEnum<Kind> one) ->
                        one instanceof Kind kind ? kind.ordinal() : Integer.MAX_VALUE)
                .thenComparing(OpenEnum::label))
        .map(OpenEnum::label)
        .toList();
  }

  public Snapshot withOutAtExit(List<Finding> out) {
    return new Snapshot(
        time,
        started,
        series,
        locks,
        stalls,
        incidents,
        incidentSeries,
        findings,
        unwatched,
        health,
        out);
  }

  public Snapshot withIncidents(List<Incident> kept, List<IncidentSeries> metrics) {
    return new Snapshot(
        time, started, series, locks, stalls, kept, metrics, findings, unwatched, health,
        outAtExit);
  }
}
