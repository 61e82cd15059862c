package dev.holdup.scan.graph;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import org.jspecify.annotations.Nullable;

/**
 * A thread that waits, as one round found it.
 *
 * @param pending the live record, which may since have ended
 * @param stats null for a wait that has no name yet, or whose lock is not watched
 * @param counted false while the thread only takes a lock back after {@code wait} or {@code await}
 */
public record Waiter(
    ThreadState thread,
    Wait pending,
    long since,
    Kind kind,
    long permits,
    boolean timed,
    @Nullable LockStats stats,
    @Nullable Place place,
    @Nullable CallStack stack,
    boolean counted) {

  public static Waiter of(
      ThreadState thread, Wait wait, @Nullable LockStats stats, @Nullable Place place) {
    Wait.Request request = wait.request;
    return new Waiter(
        thread,
        wait,
        wait.since,
        request.kind(),
        request.permits(),
        request.timed() && !isParkedWithNoTimeout(wait),
        stats,
        place,
        wait.stack(),
        !wait.isReentering());
  }

  /** Where no hook sees a borrow's timeout, the thread's state still shows that there is none. */
  private static boolean isParkedWithNoTimeout(Wait wait) {
    Thread live =
        wait instanceof BorrowAttempt attempt && attempt.stopsItsThread()
            ? attempt.thread.get()
            : null;
    return live != null && ThreadInternals.state(live) == Thread.State.WAITING;
  }

  /** False for a request that its thread has left with a pool, to be answered later. */
  public boolean stopsItsThread() {
    return !(pending instanceof BorrowAttempt attempt) || attempt.stopsItsThread();
  }

  /** Whether the wait is known to have ended since it was found. */
  public boolean isOver() {
    return pending.isOver();
  }
}
