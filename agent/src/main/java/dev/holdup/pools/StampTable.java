package dev.holdup.pools;

import dev.holdup.jdk.IdentityTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.model.Room;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every {@code StampedLock} that is tracked. */
public final class StampTable {
  private final IdentityTable<WatchedStamps> table =
      new IdentityTable<>(new Room(Budget.STAMPED_LOCKS));
  private final Health health;
  private volatile boolean overflowed;

  public StampTable(Health health) {
    this.health = health;
  }

  public @Nullable WatchedStamps find(Object lock) {
    return table.find(lock, this);
  }

  /** Meets the lock if need be. Null if there is no room. */
  public @Nullable WatchedStamps of(Object lock) {
    WatchedStamps known = find(lock);
    if (known != null || !table.isFull()) {
      return known != null ? known : table.add(new WatchedStamps(lock, this));
    }
    // Each use of an untracked one comes here, and nothing tells the instances apart.
    if (!overflowed) {
      overflowed = true;
      health.add(Health.Count.UNTRACKED_LOCKS, 1);
    }
    return null;
  }

  /** The watchdog's turn: forgets the locks that are collected, and goes through the others. */
  public void review(Consumer<WatchedStamps> action) {
    table.forEach(
        stamps -> {
          if (stamps.refersTo(null)) {
            table.remove(stamps);
          } else {
            action.accept(stamps);
          }
        });
  }
}
