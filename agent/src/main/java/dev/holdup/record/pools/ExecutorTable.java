package dev.holdup.record.pools;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Health;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.record.limit.Registry;
import dev.holdup.state.names.Creator;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.List;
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

  private final Registry<ExecutorLimit> table = new Registry<>(Budget.EXECUTORS, 1);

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
        || table.add(
                new ExecutorLimit(executor, adapter, Creator.find(adapter, executor, true, null)))
            == null) {
      health.add(Health.Count.UNTRACKED_POOLS, 1);
    }
  }

  /** Meets it if need be. Null if there is no room. */
  public @Nullable ExecutorLimit of(ExecutorAdapter adapter, Object executor) {
    ExecutorLimit known = table.find(executor, adapter);
    if (known == null && hasRoom()) {
      known = table.add(new ExecutorLimit(executor, adapter, null));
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
    if (!table.hasRoom(null, true)
        && sweptInVain != Hooks.tick
        && !sweep(ExecutorAdapter.ENDED)
        && !sweep(0)) {
      sweptInVain = Hooks.tick;
    }
    return table.hasRoom(null, true);
  }

  private boolean sweep(int mostThreads) {
    for (ExecutorLimit executor : table.list()) {
      if (!executor.isKept() && executor.threads() <= mostThreads) {
        remove(executor);
        // One with no thread may be past the hook, and about to start its first.
        missed.compareAndSet(false, mostThreads == 0);
      }
    }
    return table.size() <= MOST - WORTH_A_SWEEP;
  }

  public void remove(ExecutorLimit executor) {
    table.remove(executor);
    executor.markRemoved();
  }

  /** See {@link Registry#name}. */
  public void name(ExecutorLimit executor, LockStats name) {
    table.name(executor, name);
  }

  public List<ExecutorLimit> list() {
    return table.list();
  }

  /** Those that have tasks queued, or had at the last look. */
  public List<ExecutorLimit> due(long now) {
    List<ExecutorLimit> due = new ArrayList<>(0);
    for (ExecutorLimit executor : table.list()) {
      if (executor.isDueForALook(now)) {
        due.add(executor);
      }
    }
    return due;
  }
}
