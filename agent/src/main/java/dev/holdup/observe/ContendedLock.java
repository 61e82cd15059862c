package dev.holdup.observe;

import dev.holdup.permits.Limit;
import dev.holdup.state.Holder;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lock instance that somebody waits for.
 *
 * @param limit set if it is a limit
 * @param holders as many as are known
 */
public record ContendedLock(@Nullable Limit limit, List<Waiter> waiters, List<Holder> holders) {
  /** An empty one, for the scan to fill. */
  static ContendedLock of(@Nullable Limit limit) {
    return new ContendedLock(limit, new ArrayList<>(), new ArrayList<>());
  }

  ContendedLock finished() {
    return new ContendedLock(limit, List.copyOf(waiters), List.copyOf(holders));
  }

  /** The name that its waiters know it by, if they know one. */
  public @Nullable LockStats stats() {
    for (Waiter waiter : waiters) {
      if (waiter.stats() != null) {
        return waiter.stats();
      }
    }
    return null;
  }

  /** Whether its waiters are idle, with nobody in their way. */
  public boolean isSignal() {
    LockStats stats = stats();
    return stats != null
        && (stats.isSignal() || (limit != null && stats.isOutsideTheJdk() && limit.isSignal()));
  }

  public long oldestWait() {
    long since = Long.MAX_VALUE;
    for (Waiter waiter : waiters) {
      since = Math.min(since, waiter.since());
    }
    return since;
  }
}
