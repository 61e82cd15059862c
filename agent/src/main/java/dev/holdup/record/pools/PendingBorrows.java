package dev.holdup.record.pools;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import dev.holdup.state.threads.ThreadState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The attempts that may end elsewhere than in the hook of the call that began them. */
public final class PendingBorrows {
  private final WeakTable<Object, PendingBorrow> table =
      new WeakTable<>(new Room(Budget.PENDING_BORROWS));
  private final Health health;
  private volatile long nextLook = Long.MAX_VALUE;

  PendingBorrows(Health health) {
    this.health = health;
  }

  /** The attempt's answer will go to this object. */
  public void bind(Object request, BorrowAttempt attempt) {
    add(new PendingBorrow(request, attempt, null, false));
  }

  /** The attempt's thread waits for as long as it is parked on this. */
  public void park(BorrowAttempt attempt, @Nullable Object blocker, boolean found) {
    attempt.markQueued();
    add(new PendingBorrow(attempt.thread, attempt, blocker, found));
    lookAt(0);
  }

  private void add(PendingBorrow entry) {
    entry.attempt.pending(entry);
    if (table.addIfRoom(entry) == null) {
      health.add(Health.Count.UNTRACKED_HOLDS, 1);
    }
  }

  public boolean isEmpty() {
    return table.size() == 0;
  }

  /** The attempt that this request object, or this {@link ThreadState}, waits for. */
  public @Nullable BorrowAttempt find(Object answered) {
    PendingBorrow entry = isEmpty() ? null : table.find(answered);
    return entry == null ? null : entry.attempt;
  }

  /** Ends any attempt. Returns true to one caller only. */
  public boolean end(BorrowAttempt attempt) {
    PendingBorrow entry = attempt.pending();
    if (entry != null) {
      table.remove(entry);
    }
    boolean first = attempt.end();
    if (attempt.inDemand && attempt.limit instanceof PoolLimit pool) {
      pool.dequeued(attempt);
    }
    return first;
  }

  public List<PendingBorrow> list() {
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
