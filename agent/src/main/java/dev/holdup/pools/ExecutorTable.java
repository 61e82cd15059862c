package dev.holdup.pools;

import dev.holdup.adapters.ExecutorAdapter;
import dev.holdup.adapters.UnknownShape;
import dev.holdup.jdk.IdentityTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Every executor that is tracked. */
public final class ExecutorTable {
  private static final int MOST = Budget.EXECUTORS.entries();

  private final IdentityTable<WatchedExecutor> table = new IdentityTable<>(MOST);

  /** The same ones. The clock's thread goes through them at every tick. */
  private final List<WatchedExecutor> all = new CopyOnWriteArrayList<>();

  private final Health health;

  public ExecutorTable(Health health) {
    this.health = health;
  }

  /** For the hook in its constructor. One that there is no room for is met when it grows. */
  public void created(ExecutorAdapter adapter, Object executor) {
    if (table.isFull()) {
      health.add(Health.Count.UNTRACKED_POOLS, 1);
    } else {
      add(new WatchedExecutor(executor, adapter, Creator.find(adapter, executor, true)));
    }
  }

  /** Meets it if need be. Null if there is no room. */
  public @Nullable WatchedExecutor of(ExecutorAdapter adapter, Object executor) {
    WatchedExecutor known = table.find(executor, adapter);
    return known != null || table.isFull()
        ? known
        : add(new WatchedExecutor(executor, adapter, null));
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
    all.remove(executor);
  }

  /** Those that have tasks queued, or had at the last look. */
  public List<WatchedExecutor> due(long now) {
    List<WatchedExecutor> due = new ArrayList<>(0);
    for (WatchedExecutor executor : all) {
      try {
        if (executor.isDueForALook(now)) {
          due.add(executor);
        }
      } catch (UnknownShape e) {
        executor.adapter.leaveAlone(e.getMessage());
      }
    }
    return due;
  }
}
