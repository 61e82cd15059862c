package dev.holdup.analysis.incident;

import dev.holdup.analysis.stall.FoundStall;
import dev.holdup.base.model.Incident;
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

  private static final Comparator<FoundStall> TELLING =
      Comparator.comparing(FoundStall::basis).thenComparingInt(found -> found.stall().waiters());

  private record Root(String function, Incident.Cause shown) {
    static Root of(FoundStall found) {
      return new Root(found.root(), found.shown());
    }
  }

  private static final class Candidate {
    FoundStall worst;
    double weight;

    Candidate(FoundStall first) {
      worst = first;
    }
  }

  private final Map<Root, Candidate> byRoot = new HashMap<>();
  private Candidate leader;

  RootTally(FoundStall first) {
    leader = new Candidate(first);
    byRoot.put(Root.of(first), leader);
  }

  /** Adds a look that stands for this many nanoseconds. */
  @SuppressWarnings("ReferenceEquality") // Candidates are identities.
  void add(FoundStall found, long nanos) {
    if (byRoot.size() == MOST && !byRoot.containsKey(Root.of(found))) {
      byRoot.values().stream()
          .filter(one -> one != leader)
          .min(Comparator.comparingDouble(one -> one.weight))
          .ifPresent(byRoot.values()::remove);
    }
    Candidate its = byRoot.computeIfAbsent(Root.of(found), any -> new Candidate(found));
    its.weight += (found.stall().waiters() + 1.0) * nanos * weight(found.basis());
    its.worst = TELLING.compare(found, its.worst) >= 0 ? found : its.worst;
    leader = its.weight > MARGIN * leader.weight ? its : leader;
  }

  private static double weight(FoundStall.Basis basis) {
    return switch (basis) {
      case UNSEEN -> 0.05;
      case SEEN -> 1;
      case FINDING -> 1000;
    };
  }

  FoundStall worst() {
    return leader.worst;
  }
}
