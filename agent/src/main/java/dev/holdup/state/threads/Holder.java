package dev.holdup.state.threads;

import dev.holdup.base.model.Kind;
import dev.holdup.base.model.TraceContext;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Pipelines;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Divergence;
import dev.holdup.state.site.Place;
import dev.holdup.state.stats.LockStats;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hold, as the watchdog found it.
 *
 * @param thread the one that took it; null if that has ended and is forgotten
 * @param hold null if it was not recorded, and {@code since} is then when it was first seen
 * @param lock the monitor, synchronizer or semaphore, if known
 * @param count permits, or the hold count
 * @param exact false if its line may not be the one whose permits are still out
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
    @Nullable CallStack stack,
    HoldState state,
    boolean exact) {

  /** A hold that no hook recorded, and that counts from when it was first seen. */
  public static Holder seen(
      ThreadState thread, Kind kind, long since, @Nullable LockStats stats, Call acquire) {
    HoldState state = kind.hasPermits() ? HoldState.HANDED_ON : HoldState.LOCKED;
    return new Holder(
        thread,
        thread.name(),
        null,
        null,
        kind,
        1,
        since,
        stats,
        acquire.place(),
        acquire.stack(),
        state,
        true);
  }

  /** A thread that others wait for, although it has taken nothing that a hook saw. */
  public static Holder inTheWay(ThreadState thread, LockStats stats, HoldState state) {
    return new Holder(
        thread, thread.name(), null, null, stats.kind, 1, 0, stats, null, null, state, false);
  }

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
        hold.stack(),
        HoldState.LOCKED,
        true);
  }

  /** The same hold, with the thread that is going to end it. */
  public Holder handedTo(ThreadState other) {
    return new Holder(
        other, other.name(), hold, lock, kind, count, since, stats, place, stack, state, exact);
  }

  public Holder with(@Nullable CallStack acquire) {
    return new Holder(
        thread, threadName, hold, lock, kind, count, since, stats, place, acquire, state, exact);
  }

  public Holder as(HoldState known, boolean exactLine) {
    return new Holder(
        thread, threadName, hold, lock, kind, count, since, stats, place, stack, known, exactLine);
  }

  public Holder since(long time) {
    return new Holder(
        thread, threadName, hold, lock, kind, count, time, stats, place, stack, state, exact);
  }

  /** What tells one hold from another across rounds, and keeps no stack alive. */
  public record Id(@Nullable ThreadState thread, @Nullable LockStats stats, long since) {}

  public Id id() {
    return new Id(thread, stats, since);
  }

  /** How many permits these hold together. */
  public static long permits(List<Holder> holders) {
    return holders.stream().mapToLong(Holder::count).sum();
  }

  /** The same hold, which no thread is going to end. */
  public Holder withoutThread() {
    return new Holder(
        null, threadName, hold, lock, kind, count, since, stats, place, stack, state, exact);
  }

  /** Whether a reactive pipeline has it, so that its thread's stack says nothing of it. */
  public boolean isPipelines() {
    return stack != null && Pipelines.borrowsAlone(stack.frames());
  }

  /** Whether a library took it to keep it, which is no leak. */
  public boolean isKeptByDesign() {
    return stack != null && Arrays.stream(stack.frames()).anyMatch(KnownLibraries::isKeeper);
  }

  /** Whether this later stack of its thread is further on in a method that led to the acquire. */
  public boolean hasGoneOnTo(CallStack now) {
    List<Divergence.Point> calls = Divergence.Point.of(now.frames());
    List<Divergence> shared =
        stack != null
            ? Divergence.shared(stack, calls, now.isWhole())
            : Divergence.from(place, calls);
    return shared.stream().anyMatch(Divergence::hasGoneOn);
  }

  /** Whether its start is known. */
  public boolean isRecorded() {
    return hold != null && !hold.isFound();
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
    return state == HoldState.LOCKED;
  }
}
