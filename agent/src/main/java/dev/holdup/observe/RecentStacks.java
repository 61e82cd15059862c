package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.model.HeapShare;
import dev.holdup.site.CallStack;
import dev.holdup.state.ThreadState;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Other threads' stacks, kept for as long as somebody asks for them. For the watchdog alone. */
public final class RecentStacks {
  private static final long KEPT = 20 * Clock.SECONDS;
  private static final int MOST = HeapShare.entries(256, 256, 4096);

  /** A thread's stack, from this time or later. */
  public record Wanted(ThreadState thread, long since) {
    /** A thread's stack stays the same for as long as it waits. */
    static Wanted of(Waiter waiter) {
      return new Wanted(waiter.thread(), waiter.since());
    }
  }

  private static final class Sight {
    final CallStack stack;
    final long taken;
    long used;

    Sight(CallStack stack, long taken) {
      this.stack = stack;
      this.taken = taken;
      used = taken;
    }
  }

  private final ThreadStacks stacks;
  private final Clock clock;

  /** The one that was used longest ago is first. */
  private final Map<ThreadState, Sight> sights = new LinkedHashMap<>(16, 0.75f, true);

  public RecentStacks(ThreadStacks stacks, Clock clock) {
    this.stacks = stacks;
    this.clock = clock;
  }

  /** Takes those that are missing, in one look, as far as the ration goes. */
  public void take(Stream<Wanted> wanted, Need need) {
    List<ThreadState> missing =
        wanted
            .filter(one -> of(one) == null)
            .map(Wanted::thread)
            .distinct()
            .limit(ThreadStacks.BATCH)
            .toList();
    long now = clock.now();
    stacks.of(missing, need).forEach((thread, stack) -> sights.put(thread, new Sight(stack, now)));
    forgetOld();
  }

  public void takeOf(Stream<Waiter> waiters, Need need) {
    take(waiters.filter(one -> one.stack() == null && one.stopsItsThread()).map(Wanted::of), need);
  }

  public @Nullable CallStack of(Wanted wanted) {
    Sight sight = sights.get(wanted.thread);
    if (sight == null || sight.taken < wanted.since) {
      return null;
    }
    sight.used = clock.now();
    return sight.stack;
  }

  /** Null also if the wait is over, since the stack may then be from after its end. */
  public @Nullable CallStack of(Waiter waiter) {
    if (waiter.stack() != null || !waiter.stopsItsThread()) {
      return waiter.stack();
    }
    return waiter.pending().isOver() ? null : of(Wanted.of(waiter));
  }

  public void forgetOld() {
    long now = clock.now();
    Iterator<Sight> oldestFirst = sights.values().iterator();
    while (oldestFirst.hasNext()
        && (now - oldestFirst.next().used > KEPT || sights.size() > MOST)) {
      oldestFirst.remove();
    }
  }
}
