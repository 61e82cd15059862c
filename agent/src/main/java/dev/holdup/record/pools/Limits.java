package dev.holdup.record.pools;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.record.limit.Registry;
import dev.holdup.record.limit.Retries;
import dev.holdup.record.permits.HoldListener;
import dev.holdup.record.permits.SemaphoreTable;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadTable;
import org.jspecify.annotations.Nullable;

/**
 * Every limit that is tracked, by its kind. Each kind's table also gives its limits their names.
 */
public final class Limits {
  public final SemaphoreTable semaphores;
  public final PoolTable pools;
  public final ExecutorTable executors;
  public final Registry<StampedLimit> stamps = new Registry<>(Budget.STAMPED_LOCKS, 1);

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
    Retries retries = new Retries();
    semaphores = new SemaphoreTable(places, threads, stats, health, listener, retries);
    pools = new PoolTable(stats, places, names, clock, health, retries);
    executors = new ExecutorTable(health);
  }

  /** The limit for a {@code StampedLock}, made if need be. Null if there is no room. */
  public @Nullable StampedLimit stampsOf(Object lock) {
    StampedLimit known = stamps.find(lock);
    if (known != null || stamps.hasRoom(null, true)) {
      return known != null ? known : stamps.add(new StampedLimit(lock));
    }
    // Each use of an untracked one comes here, and nothing tells the instances apart.
    if (!stampsOverflowed) {
      stampsOverflowed = true;
      health.add(Health.Count.UNTRACKED_LOCKS, 1);
    }
    return null;
  }
}
