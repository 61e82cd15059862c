package dev.holdup.state;

import dev.holdup.library.KnownLibraries;
import dev.holdup.library.Pipelines;
import dev.holdup.model.Kind;
import dev.holdup.model.TraceContext;
import dev.holdup.site.Call;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.stats.LockStats;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hold, as the watchdog found it.
 *
 * @param thread the one that took it; null if that has ended and is forgotten
 * @param hold null if it was not recorded, and {@code since} is then when it was first seen
 * @param lock the monitor, synchronizer or semaphore, if known
 * @param count permits, or the hold count
 */
public record Holder(
    @Nullable ThreadState thread,
    String threadName,
    @Nullable Hold hold,
    @Nullable Object lock,
    Kind kind,
    long count,
    long since,
    @Nullable LockStats stats,
    @Nullable Place place,
    @Nullable CallStack stack) {

  public static Holder of(Hold hold, Object lock, long count) {
    return new Holder(
        hold.thread,
        hold.thread.name(),
        hold,
        lock,
        hold.stats.kind,
        count,
        hold.since(),
        hold.stats,
        hold.place,
        hold.stack());
  }

  /** The same hold, with the thread that is going to end it. */
  public Holder handedTo(ThreadState other) {
    return new Holder(other, other.name(), hold, lock, kind, count, since, stats, place, stack);
  }

  public Holder with(@Nullable CallStack acquire) {
    return new Holder(thread, threadName, hold, lock, kind, count, since, stats, place, acquire);
  }

  /** The same hold, which no thread is going to end. */
  public Holder withoutThread() {
    return new Holder(null, threadName, hold, lock, kind, count, since, stats, place, stack);
  }

  /** Whether a reactive pipeline has it, so that its thread's stack says nothing of it. */
  public boolean isPipelines() {
    return stack != null && Pipelines.borrowsAlone(stack.frames());
  }

  /** Whether a library took it to keep it, which is no leak. */
  public boolean isKeptByDesign() {
    return stack != null && Arrays.stream(stack.frames()).anyMatch(KnownLibraries::isKeeper);
  }

  /** Whether its start is known. */
  public boolean isRecorded() {
    return hold != null && !(hold instanceof FoundHold);
  }

  /** Whether nothing is known of it but its thread. */
  public boolean isUnexamined() {
    return hold == null && place == null;
  }

  public @Nullable TraceContext trace() {
    return hold == null ? null : hold.trace();
  }

  /** The call that took it. */
  public Call acquire() {
    return new Call(threadName, place, stack, trace());
  }

  /** Whether it is known to have ended since it was found. */
  public boolean isOver() {
    return hold != null && hold.isOver();
  }

  public boolean threadHasEnded() {
    return thread == null || thread.hasEnded();
  }

  /** Whether only its own thread can end it. */
  public boolean isOwned() {
    return !kind.hasPermits() && !(lock instanceof Ownerless);
  }
}
