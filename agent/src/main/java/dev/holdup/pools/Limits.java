package dev.holdup.pools;

import dev.holdup.clock.Clock;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.names.Names;
import dev.holdup.permits.HoldListener;
import dev.holdup.permits.Registry;
import dev.holdup.permits.SemaphoreTable;
import dev.holdup.site.Places;
import dev.holdup.state.ThreadTable;
import dev.holdup.stats.StatsTable;
import org.jspecify.annotations.Nullable;

/**
 * Every limit that is tracked, by its kind. Each kind's table also gives its limits their names.
 */
public final class Limits {
  public final SemaphoreTable semaphores;
  public final PoolTable pools;
  public final ExecutorTable executors;
  public final Registry<WatchedStamps> stamps = new Registry<>(Budget.STAMPED_LOCKS, 1);

  private final Health health;
  private volatile boolean stampsOverflowed;

  public Limits(
      Places places,
      ThreadTable threads,
      StatsTable stats,
      Names names,
      Clock clock,
      Health health,
      HoldListener listener) {
    this.health = health;
    semaphores = new SemaphoreTable(places, threads, stats, health, listener);
    pools = new PoolTable(stats, places, names, clock, health);
    executors = new ExecutorTable(health);
  }

  /** The limit for a {@code StampedLock}, made if need be. Null if there is no room. */
  public @Nullable WatchedStamps stampsOf(Object lock) {
    WatchedStamps known = stamps.find(lock);
    if (known != null || stamps.hasRoom(null, true)) {
      return known != null ? known : stamps.add(new WatchedStamps(lock));
    }
    // Each use of an untracked one comes here, and nothing tells the instances apart.
    if (!stampsOverflowed) {
      stampsOverflowed = true;
      health.add(Health.Count.UNTRACKED_LOCKS, 1);
    }
    return null;
  }
}
