package dev.holdup.analysis.cycles;

import dev.holdup.base.model.FindingType;
import dev.holdup.state.site.Call;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A deadlock, or locks taken in opposite orders, with each call still as it was made.
 *
 * @param threads those that are stuck; none for an order
 */
public record Cycle(FindingType type, String message, List<Step> steps, List<Thread> threads) {
  /** One thread's call for one lock. */
  public record Step(@Nullable LockStats stats, String lock, Call call) {}
}
