package dev.holdup.pools;

import dev.holdup.adapters.ExecutorAdapter;
import dev.holdup.hooks.Hooks;
import dev.holdup.jdk.IdentityTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Every executor that is tracked. An application that makes one for each request can fill this
 * between two of the watchdog's rounds, so a hook that finds it full makes room itself.
 */
public final class ExecutorTable {
  private static final int MOST = Budget.EXECUTORS.entries();

  /** So many free places pay for going through all. */
  private static final int WORTH_A_SWEEP = MOST / 8;

  private final IdentityTable<WatchedExecutor> table = new IdentityTable<>(MOST);

  /** The same ones. The clock's thread goes through them at every tick. */
  private final List<WatchedExecutor> all = new CopyOnWriteArrayList<>();

  private final AtomicBoolean missed = new AtomicBoolean();
  private final Health health;

  /** The tick in which a sweep last freed too little. */
  private volatile long sweptInVain = -1;

  public ExecutorTable(Health health) {
    this.health = health;
  }

  /** For the hook in its constructor. */
  public void created(ExecutorAdapter adapter, Object executor) {
    if (!hasRoom()
        || add(new WatchedExecutor(executor, adapter, Creator.find(adapter, executor, true, null)))
            == null) {
      health.add(Health.Count.UNTRACKED_POOLS, 1);
    }
  }

  /** Meets it if need be. Null if there is no room. */
  public @Nullable WatchedExecutor of(ExecutorAdapter adapter, Object executor) {
    WatchedExecutor known = table.find(executor, adapter);
    if (known == null && hasRoom()) {
      known = add(new WatchedExecutor(executor, adapter, null));
    }
    if (known == null) {
      missed.set(true);
    }
    return known;
  }

  /**
   * Whether there is room again for an executor that had none when it started a thread. No hook may
   * hear of that one again, so the caller must search for it. True once for each such time.
   */
  public boolean takeMissed() {
    return table.size() <= MOST - WORTH_A_SWEEP && missed.getAndSet(false);
  }

  /**
   * Drops those that have ended; if that is too few, also those with no thread, until they grow.
   */
  private boolean hasRoom() {
    if (table.isFull() && sweptInVain != Hooks.tick && !sweep(ExecutorAdapter.ENDED) && !sweep(0)) {
      sweptInVain = Hooks.tick;
    }
    return !table.isFull();
  }

  private boolean sweep(int mostThreads) {
    for (WatchedExecutor executor : all) {
      if (!executor.isKept() && executor.threads() <= mostThreads) {
        table.remove(executor);
        executor.markRemoved();
      }
    }
    if (all.removeIf(WatchedExecutor::isRemoved) && mostThreads == 0) {
      // One may be past the hook, and about to start its first thread.
      missed.set(true);
    }
    return table.size() <= MOST - WORTH_A_SWEEP;
  }

  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  private @Nullable WatchedExecutor add(WatchedExecutor fresh) {
    WatchedExecutor added = table.add(fresh);
    if (added == fresh) {
      all.add(fresh);
    }
    return added;
  }

  public List<WatchedExecutor> list() {
    return Collections.unmodifiableList(all);
  }

  public void remove(WatchedExecutor executor) {
    table.remove(executor);
    executor.markRemoved();
    all.remove(executor);
  }

  /** Those that have tasks queued, or had at the last look. */
  public List<WatchedExecutor> due(long now) {
    List<WatchedExecutor> due = new ArrayList<>(0);
    for (WatchedExecutor executor : all) {
      if (executor.isDueForALook(now)) {
        due.add(executor);
      }
    }
    return due;
  }
}
