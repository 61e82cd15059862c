package dev.holdup.analysis.incident;

import dev.holdup.analysis.stall.FoundStall;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * Picks the root that a stall has had for most of its waiting, and keeps the chain at its worst
 * with that root. Holders change from look to look.
 */
final class RootTally {
  private static final int MOST = 3;

  /** By how much a root must beat the leading one, so that two alike do not take turns. */
  private static final double MARGIN = 1.5;

  /** A look that did not see the root's threads counts for so much. */
  private static final double UNSEEN = 0.05;

  private static final Comparator<FoundStall> TELLING =
      Comparator.comparing(FoundStall::rootSeen).thenComparingInt(found -> found.stall().waiters());

  private static final class Candidate {
    FoundStall worst;
    double weight;

    Candidate(FoundStall first) {
      worst = first;
    }
  }

  private final Map<String, Candidate> byRoot = new HashMap<>();
  private Candidate leader;

  RootTally(FoundStall first) {
    leader = new Candidate(first);
    byRoot.put(first.root(), leader);
  }

  /** Adds a look that stands for this many nanoseconds. */
  @SuppressWarnings("ReferenceEquality") // Candidates are identities.
  void add(FoundStall found, long nanos) {
    if (byRoot.size() == MOST && !byRoot.containsKey(found.root())) {
      byRoot.values().stream()
          .filter(one -> one != leader)
          .min(Comparator.comparingDouble(one -> one.weight))
          .ifPresent(byRoot.values()::remove);
    }
    Candidate its = byRoot.computeIfAbsent(found.root(), any -> new Candidate(found));
    its.weight += (found.stall().waiters() + 1.0) * nanos * (found.rootSeen() ? 1 : UNSEEN);
    its.worst = TELLING.compare(found, its.worst) >= 0 ? found : its.worst;
    leader = its.weight > MARGIN * leader.weight ? its : leader;
  }

  FoundStall worst() {
    return leader.worst;
  }
}
