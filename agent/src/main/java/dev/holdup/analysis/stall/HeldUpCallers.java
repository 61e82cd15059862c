package dev.holdup.analysis.stall;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Tells the queues that hold callers up from those that are the design: a background job's backlog,
 * or a producer or two that a limit holds back.
 */
final class HeldUpCallers {
  /** So many threads may be held back by design. */
  static final int PRODUCERS = 2;

  /**
   * On a busy processor, threads queue briefly at the locks of libraries and of the JDK all day.
   */
  private static final long SLOW_IN_A_LIBRARY = 500 * Clock.MILLIS;

  /** A limit stands still once all its holds are this many times as long as usual. */
  private static final int STANDSTILL = 10;

  private final Tuning tuning;
  private final Refusals refusals;
  private final Clock clock;
  private final long now;

  /** The threads that work off a backlog which nobody is known to wait for. */
  private final Set<ThreadState> background = new HashSet<>();

  HeldUpCallers(WaitQueues queues, Refusals refusals, Tuning tuning, Clock clock, long now) {
    this.tuning = tuning;
    this.refusals = refusals;
    this.clock = clock;
    this.now = now;
    for (WaitQueue queue : queues.all()) {
      if (queue.stats.kind == Kind.EXECUTOR
          && queue.size() > 0
          && !queue.requests
          && queue.waiters.size() <= PRODUCERS) {
        background.addAll(queue.blockers.threads);
      }
    }
  }

  /** For how long these queues together are known to have held callers up. Zero if they do not. */
  long heldUp(List<WaitQueue> queues) {
    return queues.stream()
        .flatMapToLong(queue -> LongStream.concat(waiting(queue), refused(queue)))
        .map(age -> -age)
        .sorted()
        .skip(PRODUCERS)
        .map(age -> Math.max(1, -age))
        .findFirst()
        .orElse(0);
  }

  /** The ages of the callers' waits, if those are slow. */
  private LongStream waiting(WaitQueue queue) {
    if (queue.blockedLoops) {
      return LongStream.generate(() -> age(queue.since)).limit(PRODUCERS + 1);
    }
    LockStats stats = queue.stats;
    boolean library = !stats.isApplications() && !stats.kind.hasPermits();
    if (library && queue.blockers.threads.isEmpty() && queue.blockers.abandoned.isEmpty()) {
      // Its waiters mostly wait for a processor, and there is no root to tell of.
      return LongStream.empty();
    }
    long slow = Math.max(tuning.slow().toNanos(), library ? SLOW_IN_A_LIBRARY : 0);
    // Requests may come and go between two looks, so the length of their queue tells more than its
    // age.
    double ahead =
        queue.requests
            ? queue.size() * meanHold(stats) / Math.max(1, queue.blockers.threads.size())
            : 0;
    if (queue.size() == 0 || Math.max((double) age(queue.since), ahead) < slow) {
      return LongStream.empty();
    }
    if (queue.requests) {
      return LongStream.of(age(queue.since), 0, 0).limit(queue.size());
    }
    boolean still = !background.isEmpty() && standsStill(queue);
    return queue.waiters.stream()
        .filter(
            waiter -> still || !waiter.stopsItsThread() || !background.contains(waiter.thread()))
        .mapToLong(waiter -> age(waiter.since()));
  }

  /**
   * A job's threads may take turns at a limit. That it lets none of them through is not the design.
   */
  private boolean standsStill(WaitQueue queue) {

    long youngest = queue.holds().mapToLong(holder -> age(holder.since())).min().orElse(0);
    return youngest
        > Math.max((double) tuning.stall().toNanos(), STANDSTILL * meanHold(queue.stats));
  }

  private static double meanHold(LockStats stats) {
    return stats.holds.sumSeconds() * 1e9 / Math.max(1, stats.holds.count());
  }

  /**
   * The same for the callers that it refuses. A bulkhead or a pool loses a caller with each
   * refusal, unless that is of a producer: a thread that has permits out itself. An executor or a
   * lock does not say who has filled it, so there each thread counts once. A failed {@code tryLock}
   * is routine in a library.
   */
  private LongStream refused(WaitQueue queue) {
    LockStats stats = queue.stats;
    long spell = stats.refusals.length(now);
    if (spell == 0 || !(stats.kind.hasPermits() || stats.isApplications())) {
      return LongStream.empty();
    }
    List<Refusals.Refused> seen =
        refusals.of(stats).stream()
            .filter(one -> background.stream().noneMatch(one::isOf))
            .toList();
    boolean lost =
        queue.requests
            || (stats.kind.hasPermits()
                && stats.kind != Kind.EXECUTOR
                && seen.stream().anyMatch(one -> !isProducer(one, queue)));
    return LongStream.generate(() -> spell)
        .limit(
            lost
                ? PRODUCERS + 1
                : seen.stream()
                    .filter(one -> queue.waiters.stream().map(Waiter::thread).noneMatch(one::isOf))
                    .count());
  }

  private static boolean isProducer(Refusals.Refused refused, WaitQueue queue) {
    return !refused.forOthers() && queue.holds().anyMatch(holder -> refused.isOf(holder.thread()));
  }

  private long age(long since) {
    return since >= now ? 0 : clock.age(since, now);
  }
}
