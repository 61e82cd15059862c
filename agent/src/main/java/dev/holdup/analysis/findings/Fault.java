package dev.holdup.analysis.findings;

import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.TraceContext;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One sighting of a fault. Sightings of one type, lock and site make one finding.
 *
 * @param message what happened and what to look at, given the finding's whole count
 */
public record Fault(
    FindingType type,
    LockStats stats,
    Confidence confidence,
    SiteProof basis,
    long count,
    Where where,
    Finding.Evidence evidence,
    @Nullable TraceContext trace,
    LongFunction<String> message) {

  /** How certain the site is. */
  public enum SiteProof {
    KNOWN_LINE,
    /**
     * The line is only the likeliest candidate, so all such sightings of a lock make one finding.
     */
    GUESSED_LINE,
    /**
     * The line is guessed, and the leak is inferred from rising use: no permit is known to be
     * overdue.
     */
    TREND
  }

  public static Finding.Evidence evidence(
      String thread, List<Finding.Candidate> candidates, List<String> holderStack, long holdCount) {
    return new Finding.Evidence(
        List.of(thread), List.of(), List.of(), List.of(), candidates, holderStack, (int) holdCount);
  }
}
