package dev.holdup.record.events;

import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Outcome;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.BlockingHold;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What a hook hands to the watchdog, to be resolved off the application's thread. */
public sealed interface Event {
  /** A wait that gets a span. */
  record SlowWait(
      LockStats stats,
      long start,
      long end,
      Outcome outcome,
      Call call,
      @Nullable BlockingHold behind)
      implements Event {}

  /** A wait that has ended, and stands for this much of its lock's waiting time. */
  record WaitSample(
      LockStats stats,
      long nanos,
      Call call,
      @Nullable List<List<String>> holderPaths,
      @Nullable Call firstHolder)
      implements Event {}

  /**
   * One of the calls that a name has refused.
   *
   * @param caller its thread's id; negative for an asynchronous request
   */
  record Refusal(LockStats stats, long caller, @Nullable CallStack stack) implements Event {}

  /** A hold that gets a span. */
  record SlowHold(LockStats stats, long start, long end, int waiters, Call call) implements Event {}

  /** A slow wait in code without hooks, such as the JDK's, that only its stack can name. */
  record UnnamedWait(
      Kind kind, long start, long end, Outcome outcome, Call call, @Nullable BlockingHold behind)
      implements Event {}

  /** An unlock by a thread that did not hold the lock, or a return that a pool has refused. */
  record UnlockByNonOwner(LockStats stats, Call call, @Nullable String owner) implements Event {}

  /**
   * A lock was taken with no timeout while others were held.
   *
   * @param locks the new one is last
   * @param latest when the thread last did the same, which goes on changing
   */
  record Nesting(long threadId, List<Held> locks, Call call, long time, LongSupplier latest)
      implements Event {}

  /** One lock of a nesting. */
  record Held(Object lock, LockStats stats) {}
}
