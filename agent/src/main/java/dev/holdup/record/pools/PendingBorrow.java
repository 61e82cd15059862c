package dev.holdup.record.pools;

import dev.holdup.base.jdk.WeakTable;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** An attempt, by the object that will get its answer: a future, a continuation or a thread. */
public final class PendingBorrow extends WeakTable.Entry<Object, PendingBorrow> {
  private static final WeakReference<@Nullable Object> NO_BLOCKER = new WeakReference<>(null);

  public final BorrowAttempt attempt;

  /** For a thread: what it is parked on for as long as it waits. No hook may see it stop. */
  public final WeakReference<@Nullable Object> blocker;

  /** Whether the watchdog found the thread waiting, and no hook saw it begin. */
  public final boolean found;

  PendingBorrow(Object answered, BorrowAttempt attempt, @Nullable Object blocker, boolean found) {
    super(answered);
    this.attempt = attempt;
    this.blocker = blocker == null ? NO_BLOCKER : new WeakReference<>(blocker);
    this.found = found;
  }

  public boolean isThread() {
    return refersTo(attempt.thread);
  }
}
