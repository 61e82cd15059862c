package dev.holdup.pools;

import dev.holdup.jdk.WeakTable;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.model.Room;
import dev.holdup.state.ThreadState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attempts that may end elsewhere than in the hook of the call that began them. */
public final class PendingTable {
  private final WeakTable<Object, Pending> table =
      new WeakTable<>(new Room(Budget.PENDING_BORROWS));
  private final Health health;
  private volatile long nextLook = Long.MAX_VALUE;

  PendingTable(Health health) {
    this.health = health;
  }

  /** The attempt's answer will go to this object. */
  public void bind(Object request, Attempt attempt) {
    add(new Pending(request, attempt, null, false));
  }

  /** The attempt's thread waits for as long as it is parked on this. */
  public void park(Attempt attempt, @Nullable Object blocker, boolean found) {
    attempt.markQueued();
    add(new Pending(attempt.thread, attempt, blocker, found));
    lookAt(0);
  }

  private void add(Pending entry) {
    entry.attempt.pending(entry);
    if (table.addIfRoom(entry) == null) {
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
    }
  }

  public boolean isEmpty() {
    return table.size() == 0;
  }

  /** Takes a request object or a {@link ThreadState}. */
  public @Nullable Attempt find(Object answered) {
    Pending entry = isEmpty() ? null : table.find(answered);
    return entry == null ? null : entry.attempt;
  }

  /** Ends any attempt. Returns true to one caller only. */
  public boolean end(Attempt attempt) {
    Pending entry = attempt.pending();
    if (entry != null) {
      table.remove(entry);
    }
    return attempt.end();
  }

  public List<Pending> list() {
    return table.list();
  }

  public void lookAt(long time) {
    if (nextLook != time) {
      nextLook = time;
    }
  }

  public boolean isDueForALook(long now) {
    return now >= nextLook && !isEmpty();
  }
}
