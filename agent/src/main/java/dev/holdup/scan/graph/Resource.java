package dev.holdup.scan.graph;

import dev.holdup.base.model.Kind;
import dev.holdup.record.limit.Limit;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is waited for, with its waiters and the threads in their way. It is an instance of
 * a lock or a limit; or something that is only found by following a thread, such as a future. Two
 * resources are equal only if they are the same object.
 *
 * @param name null for a lock or a limit, which has the name that its waiters know it by
 * @param limit set if it is a semaphore, a pool or an executor
 * @param guesses the threads whose stacks suggest that they hold permits from before an attach
 * @param queued how many threads or tasks are known to wait for it, among the waiters or not
 */
public record Resource(
    @Nullable LockStats name,
    @Nullable Limit limit,
    Reason reason,
    Certainty certainty,
    List<Waiter> waiters,
    List<Holder> holders,
    List<Holder> guesses,
    long queued) {

  /** A lock, or with a limit its permits. The caller fills the lists. */
  public static Resource of(@Nullable Limit limit) {
    Reason reason =
        limit == null
            ? Reason.HELD
            : limit.stats().kind == Kind.POOL ? Reason.ALL_LENT : Reason.NO_PERMIT;
    return new Resource(
        null,
        limit,
        reason,
        Certainty.FIRM,
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(0),
        0);
  }

  /** Something that these threads have to finish. The caller adds the waiters. */
  public static Resource behind(
      List<ThreadState> threads, LockStats name, Reason reason, Certainty certainty, long queued) {
    HoldState state = certainty == Certainty.GUESSED ? HoldState.GUESSED : HoldState.AT_WORK;
    List<Holder> holders = threads.stream().map(one -> Holder.inTheWay(one, name, state)).toList();
    return new Resource(
        name, null, reason, certainty, new ArrayList<>(1), holders, List.of(), queued);
  }

  /** The threads of an executor that has none to spare. The caller adds the waiters. */
  public static Resource threadsOf(Limit executor, Certainty certainty, long queued) {
    return new Resource(
        executor.stats(),
        executor,
        Reason.TASK_QUEUED,
        certainty,
        new ArrayList<>(0),
        executor.holders(Limit.ANY_KEY, 0),
        List.of(),
        queued);
  }

  /** The threads of a server's executor, for whose queued tasks its clients are waiting. */
  public static Resource servers(Limit executor) {
    return new Resource(
        executor.stats(),
        executor,
        Reason.REQUEST_QUEUED,
        Certainty.FIRM,
        List.of(),
        executor.holders(Limit.ANY_KEY, 0),
        List.of(),
        0);
  }

  /** A copy whose lists cannot be changed. */
  public Resource finished() {
    return new Resource(
        name,
        limit,
        reason,
        certainty,
        List.copyOf(waiters),
        List.copyOf(holders),
        List.copyOf(guesses),
        queued);
  }

  /** Null for a lock whose waiters have no name for it yet. */
  public @Nullable LockStats stats() {
    for (int i = 0; name == null && i < waiters.size(); i++) {
      if (waiters.get(i).stats() != null) {
        return waiters.get(i).stats();
      }
    }
    return name;
  }

  /** Whether it was found by following a thread, and not by a hook or a poll. */
  public boolean isFollowed() {
    return name != null;
  }

  /** Whether its waiters are idle, with nobody in their way. */
  public boolean isSignal() {
    LockStats stats = stats();
    return stats != null
        && (stats.isSignal()
            || (limit != null && stats.isOutsideTheJdk() && limit.role() == Role.SIGNAL));
  }

  /** The holders' threads, as far as they are known. */
  public List<ThreadState> threads() {
    return holders.stream().flatMap(holder -> Stream.ofNullable(holder.thread())).toList();
  }

  public long oldestWait() {
    long since = Long.MAX_VALUE;
    for (Waiter waiter : waiters) {
      since = Math.min(since, waiter.since());
    }
    return since;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }
}
