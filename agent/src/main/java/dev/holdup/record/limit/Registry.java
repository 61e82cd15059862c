package dev.holdup.record.limit;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.state.stats.LockStats;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The limits of one kind that are tracked, within their {@link Budget}. It keeps each limit's name
 * from being forgotten, and refers to the application's objects weakly.
 */
public final class Registry<L extends Limit> {
  private final Room room;
  private final WeakTable<Object, Limit> table;
  private final int mostOfAName;

  /**
   * Makes an empty one.
   *
   * @param names one name may fill one part in so many, so that its short-lived instances leave
   *     room for the others
   */
  public Registry(Budget budget, int names) {
    room = new Room(budget);
    table = new WeakTable<>(room);
    mostOfAName = budget.entries() / names;
  }

  @SuppressWarnings("unchecked") // Only limits of type L are added.
  private L cast(Limit limit) {
    return (L) limit;
  }

  public @Nullable L find(Object instance) {
    Limit limit = table.find(instance);
    return limit == null ? null : cast(limit);
  }

  /** For objects that several adapters may describe. */
  public @Nullable L find(Object instance, Object adapter) {
    Limit limit = table.find(instance, adapter);
    return limit == null ? null : cast(limit);
  }

  public int size() {
    return table.size();
  }

  /** Whether one more fits. See {@link Room#admits}. */
  public boolean hasRoom(@Nullable LockStats name, boolean essential) {
    return room.admits(table.size(), essential)
        && (name == null || name.instances.get() < mostOfAName);
  }

  /** Returns the limit that stands, which may be another thread's. Null if there is no room. */
  @SuppressWarnings("ReferenceEquality") // Limits are identities.
  public @Nullable L add(L fresh) {
    LockStats name = fresh.statsIfNamed();
    if (name != null && (name.instances.get() >= mostOfAName || !retain(name))) {
      return null;
    }
    Limit added = table.addIfRoom(fresh);
    if (added != fresh) {
      release(name);
    }
    return added == null ? null : cast(added);
  }

  /** Names a limit that was added without a name. The caller has retained that name once. */
  public void name(L limit, LockStats name) {
    name.instances.incrementAndGet();
    limit.name(name);
  }

  private static boolean retain(LockStats name) {
    return name.retain() && name.instances.incrementAndGet() > 0;
  }

  private static void release(@Nullable LockStats name) {
    if (name != null) {
      name.instances.decrementAndGet();
      name.release();
    }
  }

  public void remove(L limit) {
    table.remove(limit);
    release(limit.takeNameToRelease());
  }

  public void forEach(Consumer<L> action) {
    table.forEach(limit -> action.accept(cast(limit)));
  }

  @SuppressWarnings("unchecked") // Only limits of type L are added.
  public List<L> list() {
    return (List<L>) table.list();
  }

  /** Asks once about each limit. For the watchdog. */
  public void removeIf(Predicate<L> gone) {
    table.removeIf(
        limit -> {
          boolean removed = gone.test(cast(limit));
          release(removed ? limit.takeNameToRelease() : null);
          return removed;
        });
  }
}
