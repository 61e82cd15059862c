package dev.holdup.analysis.cycles;

import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.clock.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cycles that a timeout breaks. One such cycle is only a delay, so it becomes a finding once it
 * has lasted, or has kept coming back.
 *
 * @param <K> what makes two cycles the same
 */
final class LooseCycles<K> {
  /** Between two sightings, the threads have to time out and the cycle has to form again. */
  private static final long LEAST_GAP = Clock.SECONDS;

  private static final class Run {
    long since;
    long ends;
    @Nullable Fault fault;
  }

  private final Map<K, Run> runs = new HashMap<>();

  /**
   * Notes a cycle that has stood since then. Returns whether it has now gone on for long enough.
   */
  boolean seen(K key, long since, long now, long patience) {
    if (runs.size() >= Findings.MOST && !runs.containsKey(key)) {
      return false;
    }
    Run run = runs.computeIfAbsent(key, any -> new Run());
    run.since = run.since == 0 ? since : run.since;
    run.ends = now + Math.max(LEAST_GAP, patience / 2);
    return now - run.since >= patience;
  }

  void describe(K key, Fault fault) {
    Objects.requireNonNull(runs.get(key)).fault = fault;
  }

  /** The faults of those that are seen now, or may be about to come back. */
  List<Fault> standing(long now) {
    runs.values().removeIf(run -> now > run.ends);
    return runs.values().stream().flatMap(run -> Stream.ofNullable(run.fault)).toList();
  }
}
