package dev.holdup.scan.locks;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.threads.ThreadState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells a thread that keeps leaving and entering a monitor from one that holds it all along.
 * Without hooks they look alike: the JVM names the same owner at each look, and the others stay
 * blocked. But each exit wakes a waiter, which uses processor time before it loses the race again.
 *
 * <p>Before Java 24 one waiter also wakes by a timer, but soon only once a second. So the owner and
 * a waiter must both have run between looks that are close together, and twice in a row.
 */
final class Retaking {
  private static final long SOONEST = 50 * Clock.MILLIS;
  private static final long LATEST = 450 * Clock.MILLIS;
  private static final int MOST_WAITERS = 64;

  private Map<ThreadState, Long> used = Map.of();
  private long looked;
  private int inARow;

  /** Looks at the threads, and returns whether the owner has left the monitor meanwhile. */
  boolean hasLeft(ThreadState owner, List<Waiter> waiters, long now) {
    if (now - looked < SOONEST) {
      return false;
    }
    Map<ThreadState, Long> before = used;
    used = new HashMap<>();
    boolean ownerRan = hasRun(owner, before);
    boolean waiterRan = false;
    for (Waiter waiter : waiters.subList(0, Math.min(waiters.size(), MOST_WAITERS))) {
      waiterRan |= hasRun(waiter.thread(), before);
    }
    inARow = ownerRan && waiterRan && now - looked <= LATEST ? inARow + 1 : 0;
    looked = now;
    return inARow >= 2;
  }

  private boolean hasRun(ThreadState state, Map<ThreadState, Long> before) {
    Thread thread = state.get();
    long time = thread == null ? CpuTime.UNKNOWN : CpuTime.of(thread);
    used.put(state, time);
    return before.getOrDefault(state, time) != time;
  }
}
