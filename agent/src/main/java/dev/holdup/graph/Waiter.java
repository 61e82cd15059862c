package dev.holdup.graph;

import dev.holdup.jdk.ThreadInternals;
import dev.holdup.model.Kind;
import dev.holdup.pools.Attempt;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.state.ThreadState;
import dev.holdup.state.Wait;
import dev.holdup.stats.LockStats;
import org.jspecify.annotations.Nullable;

/**
 * A thread that waits, as one scan found it.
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
        wait instanceof Attempt attempt && attempt.stopsItsThread() ? attempt.thread.get() : null;
    return live != null && ThreadInternals.state(live) == Thread.State.WAITING;
  }

  /** False for a request that its thread has left with a pool, to be answered later. */
  public boolean stopsItsThread() {
    return !(pending instanceof Attempt attempt) || attempt.stopsItsThread();
  }
}
