package dev.holdup.record.events;

import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.clock.Clock;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Hold;
import dev.holdup.state.threads.Wait;
import org.jspecify.annotations.Nullable;

/**
 * Picks the finished waits whose stacks go into the profile. A name's waiting time adds up until it
 * passes a threshold, and the wait that takes it there stands for all of it. So a wait is picked in
 * proportion to its length, and no time is lost.
 */
public final class WaitSamples {
  private static final long LOWEST = Clock.MILLIS;

  private final RateLimit stacks = Rate.STACKS_FOR_THE_PROFILE.limit();
  private final Events events;

  /** It doubles whenever stacks run short. */
  private volatile long threshold = LOWEST;

  private volatile boolean raised;

  WaitSamples(Events events) {
    this.events = events;
  }

  /** The call that began the wait is given if the current thread may be another. */
  void ended(Wait wait, LockStats stats, @Nullable Call began, long nanos, long now) {
    long least = threshold;
    if (stats.mayBeSignal()
        || stats.unprofiled.addAndGet(nanos) < least
        || !events.hasRoomToSpare()) {
      return;
    }
    if (!stacks.take(now)) {
      threshold = Math.min(2 * least, 3600 * Clock.SECONDS);
      raised = true;
    }
    long all = stats.unprofiled.getAndSet(0);
    Hold first = wait.firstHold();
    events.add(
        new Event.WaitSample(
            stats,
            all,
            began != null ? began : new Call("", wait.place(), CallStack.toKeep(stats), null),
            wait.holderPaths(),
            first == null ? null : new Call("", first.place, first.stack(), null)));
  }

  /** The watchdog calls this once a second. */
  public void relax() {
    threshold = raised ? threshold : Math.max(LOWEST, threshold / 2);
    raised = false;
  }
}
