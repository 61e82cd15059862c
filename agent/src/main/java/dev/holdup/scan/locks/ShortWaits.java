package dev.holdup.scan.locks;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.clock.WaitLevel;
import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.jvm.ThreadStacks;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import java.util.List;
import java.util.stream.Stream;

/**
 * Notices a monitor in unchanged code at which threads often wait, but each too briefly to be
 * named. The poll adds up the waiting that has no name. While that is more than a busy machine
 * explains, the watchdog takes the stacks of some threads that are blocked just then.
 *
 * <p>What they show is a guess, since a thread may have moved on. It enters no total, and only gets
 * that monitor its hooks and its series.
 */
public final class ShortWaits {
  /** The waiting that one sample stands for. */
  private static final long SAMPLE = 150 * Clock.MILLIS;

  private static final int THREADS_IN_A_SAMPLE = 4;

  private final Places places;
  private final Names names;
  private final WaitLevel unnamed = new WaitLevel();

  public ShortWaits(Places places, Names names) {
    this.places = places;
    this.names = names;
  }

  /** The poll has seen the end of a wait that nothing has named. */
  void add(long nanos, long now) {
    unnamed.add(nanos, now);
  }

  boolean areWorthASample(long now) {
    return unnamed.nanos(now) >= SAMPLE;
  }

  void sample(List<BlockedThreads.Blocked> polled, ThreadStacks stacks, long now) {
    long level = unnamed.nanos(now);
    if (level < SAMPLE) {
      return;
    }
    List<ThreadState> blocked =
        polled.stream()
            .filter(one -> one.pending().stats() == null && !one.pending().isReentering())
            .filter(one -> ThreadInternals.state(one.thread()) == Thread.State.BLOCKED)
            .limit(THREADS_IN_A_SAMPLE)
            .map(BlockedThreads.Blocked::state)
            .toList();
    List<Place> seen =
        stacks.of(blocked, Need.SAMPLE).values().stream()
            .filter(stack -> stack.frames().length > 0)
            .flatMap(stack -> Stream.ofNullable(names.monitorIn(stack.frames()[0], () -> 0)))
            .toList();
    for (Place place : seen) {
      long share = Math.min(level, seen.size() * SAMPLE) / seen.size();
      unnamed.add(-share, now);
      if (place.isUnchanged()) {
        LockStats stats = places.lockingOneOf(place, null).stats(Kind.MONITOR);
        stats.use(true);
        stats.lately.sampled(share, now);
      }
    }
  }
}
