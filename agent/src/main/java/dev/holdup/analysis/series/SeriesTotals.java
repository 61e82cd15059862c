package dev.holdup.analysis.series;

import dev.holdup.base.model.Histogram;
import dev.holdup.base.model.Outcome;
import dev.holdup.state.stats.LockStats;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The counters of one name, or the sums of several, at one moment.
 *
 * @param counts the acquisitions, the unmatched releases, the failures by outcome, and then the
 *     buckets of the waits and those of the holds
 * @param blamed empty in a sum, whose blame {@link BlameLabels} keeps
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and one is kept for each folded name.
record SeriesTotals(long[] counts, double waited, double held, Map<String, Double> blamed) {
  private static final List<Outcome> FAILURES =
      List.of(Outcome.TIMEOUT, Outcome.REJECTED, Outcome.INTERRUPTED);
  private static final int BUCKETS = Histogram.BOUNDS.size() + 1;

  private static final int ACQUISITIONS = 0;
  private static final int UNMATCHED = 1;
  private static final int FIRST_FAILURE = 2;
  private static final int FIRST_WAIT = FIRST_FAILURE + FAILURES.size();
  private static final int FIRST_HOLD = FIRST_WAIT + BUCKETS;

  static final SeriesTotals ZERO = new SeriesTotals(new long[FIRST_HOLD + BUCKETS], 0, 0, Map.of());

  static SeriesTotals of(LockStats stats, Histogram waits, Histogram holds) {
    long[] counts = ZERO.counts.clone();
    counts[ACQUISITIONS] = stats.acquisitions.sum();
    counts[UNMATCHED] = stats.unmatched.get();
    for (int i = 0; i < FAILURES.size(); i++) {
      counts[FIRST_FAILURE + i] = stats.failures(FAILURES.get(i));
    }
    for (int i = 0; i < BUCKETS; i++) {
      counts[FIRST_WAIT + i] = waits.counts().get(i);
      counts[FIRST_HOLD + i] = holds.counts().get(i);
    }
    return new SeriesTotals(
        counts, waits.sumSeconds(), holds.sumSeconds(), Map.copyOf(stats.blame.read()));
  }

  /** Returns these totals plus the growth from {@code before} to {@code after}. */
  SeriesTotals plus(SeriesTotals before, SeriesTotals after) {
    long[] sums = new long[counts.length];
    Arrays.setAll(sums, i -> counts[i] + after.counts[i] - before.counts[i]);
    return new SeriesTotals(
        sums, waited + (after.waited - before.waited), held + (after.held - before.held), Map.of());
  }

  long acquisitions() {
    return counts[ACQUISITIONS];
  }

  long unmatched() {
    return counts[UNMATCHED];
  }

  Map<Outcome, Long> failures() {
    Map<Outcome, Long> failures = new EnumMap<>(Outcome.class);
    for (int i = 0; i < FAILURES.size(); i++) {
      failures.put(FAILURES.get(i), counts[FIRST_FAILURE + i]);
    }
    return failures;
  }

  Histogram waits(Collection<Histogram.Exemplar> exemplars) {
    return new Histogram(buckets(FIRST_WAIT), waited, List.copyOf(exemplars));
  }

  Histogram holds(Collection<Histogram.Exemplar> exemplars) {
    return new Histogram(buckets(FIRST_HOLD), held, List.copyOf(exemplars));
  }

  private List<Long> buckets(int first) {
    return Arrays.stream(counts, first, first + BUCKETS).boxed().toList();
  }
}
