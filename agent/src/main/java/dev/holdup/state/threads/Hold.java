package dev.holdup.state.threads;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.TraceContext;
import dev.holdup.hooks.Cells;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** One recorded acquisition, from its start to its release. */
public class Hold {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long CELL = UNSAFE.objectFieldOffset(Hold.class, "cell");
  private static final int NO_CELL = -1;

  public final ThreadState thread;
  public final LockStats stats;
  public final @Nullable Place place;

  /** The coarse clock at the acquisition. */
  public final long stamp;

  /** How many acquisitions this stands for; zero if it is no sample. */
  public final int weight;

  /** The monitor, synchronizer or semaphore; null once the hold is over. */
  private @Nullable Object lock;

  /** The one of the {@link Cells} that is watched for this hold's unlock. */
  @SuppressWarnings("UnusedVariable") // Read through its offset.
  private int cell = NO_CELL;

  private @Nullable CallStack stack;
  private @Nullable TraceContext trace;

  /** When it began, or last came back from a wait; zero if only the stamp is known. */
  private long resumed;

  /** Time held before the last wait. */
  private long earlier;

  private boolean suspended;
  private boolean found;

  /** Written by the next thread to enter this monitor. */
  private long succeeded;

  /** Written by the watchdog. */
  private volatile @Nullable BlockingHold blocking;

  /** What is known of a hold as it begins. */
  public record Start(
      ThreadState thread,
      Object lock,
      LockStats stats,
      @Nullable Place place,
      long stamp,
      int weight) {}

  public Hold(Start start) {
    thread = start.thread;
    lock = start.lock;
    stats = start.stats;
    place = start.place;
    stamp = start.stamp;
    weight = start.weight;
  }

  /** A lock's hold that no hook recorded. It counts from now, when the watchdog has found it. */
  public static Hold found(Start start) {
    Hold hold = new Hold(start);
    hold.found = true;
    hold.resume(start.stamp);
    return hold;
  }

  public final boolean isFound() {
    return found;
  }

  public final @Nullable Object lock() {
    return lock;
  }

  public final boolean isOver() {
    return lock == null;
  }

  /**
   * Keeps this cell watched until the hold ends, so that the hook of its unlock calls the recorder.
   */
  public final void watching(int watched) {
    cell = watched;
  }

  /** Whether it must stay in its thread's list, because its release has to find it there. */
  protected boolean mustStayListed() {
    return false;
  }

  /** Its thread's list is full and has dropped it. A lock's hold is recorded nowhere else. */
  protected void unlisted() {
    end();
  }

  /** Its thread and the watchdog may both end it. */
  public final void end() {
    lock = null;
    int watched = cell == NO_CELL ? NO_CELL : UNSAFE.getAndSetInt(this, CELL, NO_CELL);
    if (watched != NO_CELL) {
      Cells.watch(watched, -1);
    }
  }

  public final @Nullable CallStack stack() {
    return CallStack.ifKept(stack);
  }

  public final void stack(@Nullable CallStack acquire) {
    stack = acquire;
  }

  public final @Nullable TraceContext trace() {
    return trace;
  }

  public final void trace(@Nullable TraceContext span) {
    trace = span;
  }

  /** The call that took it. */
  public final Call acquire() {
    return new Call(thread.name(), place, stack, trace);
  }

  /** The hold begins now, or goes on after {@code Object.wait} or {@code Condition.await}. */
  public final void resume(long now) {
    resumed = now;
    suspended = false;
  }

  /** The thread lets go for a while, in {@code Object.wait} or {@code Condition.await}. */
  public final void suspend(Clock clock, long now) {
    earlier = length(clock, now);
    suspended = true;
  }

  public final boolean isSuspended() {
    return suspended;
  }

  /** When the present stretch of holding began, or a little before if only the stamp is known. */
  public final long since() {
    long precise = resumed;
    return precise != 0 ? precise : stamp;
  }

  /** The same, or a little after. */
  public final long sinceAtMost() {
    long precise = resumed;
    return precise != 0 ? precise : stamp + Clock.LONGEST;
  }

  public final long length(Clock clock, long now) {
    return Math.max(0, earlier + now - (resumed != 0 ? resumed : clock.began(stamp, now)));
  }

  /** Another thread has entered this monitor, which may be before this one's exit hook runs. */
  public final void succeededAt(long now) {
    succeeded = now;
  }

  /** When the hold ended, for an exit hook that runs now. */
  public final long endedBy(long now) {
    return succeeded > resumed ? Math.min(succeeded, now) : now;
  }

  /** What is known of the present stretch as something in another thread's way, if it has been. */
  public final @Nullable BlockingHold blocking() {
    BlockingHold known = blocking;
    return known != null && known.since == since() ? known : null;
  }

  public final void blocking(BlockingHold known) {
    blocking = known;
  }
}
