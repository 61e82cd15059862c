package dev.holdup.diagnose;

import dev.holdup.model.FindingType;
import dev.holdup.site.Call;
import dev.holdup.stats.LockStats;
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
