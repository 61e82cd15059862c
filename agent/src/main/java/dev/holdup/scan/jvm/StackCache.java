package dev.holdup.scan.jvm;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Divergence.Point;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.PolledWait;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Other threads' stacks, kept for as long as somebody asks for them. Detectors, stalls, blame and
 * the profile all get their stacks here, so one look serves them all. For the watchdog alone.
 */
public final class StackCache {
  private static final long KEPT = 20 * Clock.SECONDS;
  private static final int MOST_SEARCHED = 2000;
  private static final int MOST = Budget.RECENT_STACKS.entries();

  /**
   * A thread's stack, from this time or later.
   *
   * @param waiting whether it is wanted as a waiter's. Such a stack says nothing of what came next
   */
  public record Wanted(ThreadState thread, long since, boolean waiting) {
    public Wanted(ThreadState thread, long since) {
      this(thread, since, false);
    }

    /** From any time within the hold. Null if its thread has ended and is forgotten. */
    public static @Nullable Wanted of(Holder holder) {
      ThreadState thread = holder.thread();
      return thread == null ? null : new Wanted(thread, holder.since());
    }

    /** A thread's stack stays the same for as long as it waits. */
    public static Wanted of(Waiter waiter) {
      return new Wanted(waiter.thread(), waiter.since(), true);
    }
  }

  private static final class Cached {
    final CallStack stack;
    final long taken;
    final boolean waiting;
    long used;

    Cached(CallStack stack, long taken, boolean waiting) {
      this.waiting = waiting;
      this.stack = stack;
      this.taken = taken;
      used = taken;
    }
  }

  private final ThreadStacks stacks;
  private final ThreadTable threads;
  private final Clock clock;

  /** The one that was used longest ago is first. */
  private final Map<ThreadState, Cached> cached = new LinkedHashMap<>(16, 0.75f, true);

  public StackCache(ThreadStacks stacks, ThreadTable threads, Clock clock) {
    this.threads = threads;
    this.stacks = stacks;
    this.clock = clock;
  }

  /**
   * Takes the stacks that the cache lacks, in one look, as far as the ration for this need goes.
   */
  public void take(Stream<Wanted> wanted, Need need) {
    Map<ThreadState, Boolean> missing = new LinkedHashMap<>();
    wanted
        .filter(one -> of(one) == null && !one.thread.hasEnded())
        .limit(ThreadStacks.BATCH)
        .forEach(one -> missing.merge(one.thread, one.waiting, Boolean::logicalAnd));
    long now = clock.now();
    stacks
        .of(missing.keySet(), need)
        .forEach(
            (thread, stack) ->
                cached.put(thread, new Cached(stack, now, missing.getOrDefault(thread, false))));
    forgetOld();
  }

  /** The thread's stack from now, for a caller that needs it to be of this very moment. */
  public @Nullable CallStack fresh(ThreadState thread, Need need) {
    Wanted wanted = new Wanted(thread, clock.now());
    take(Stream.of(wanted), need);
    return of(wanted);
  }

  /**
   * The calls that these threads are in now, as far as the ration goes. None of the outer ones is
   * cut off: the method that will return a connection may be a hundred frames from the top.
   */
  public Map<ThreadState, List<Point>> calls(Collection<ThreadState> some, Need need) {
    Map<ThreadState, List<Point>> found = new HashMap<>();
    long now = clock.now();
    stacks
        .allFrames(some, need)
        .forEach(
            (state, frames) -> {
              found.put(state, Point.of(frames));
              Thread thread = state.get();
              if (thread != null) {
                cached.put(state, new Cached(CallStack.of(thread, frames), now, false));
              }
            });
    return found;
  }

  /** The threads that are in each call now. Null if no look at them all can be afforded. */
  public @Nullable Map<Point, List<ThreadState>> threadsByCall() {
    List<Thread> some = new ArrayList<>();
    new AllThreads()
        .forEach(
            thread -> {
              if (some.size() < MOST_SEARCHED && !ThreadTable.isExempt(thread)) {
                some.add(thread);
              }
            });
    List<StackTraceElement[]> all = stacks.ofMany(some);
    Map<Point, List<ThreadState>> byCall = new HashMap<>();
    for (int i = 0; all != null && i < all.size(); i++) {
      List<Point> calls = Point.of(all.get(i));
      ThreadState state = calls.isEmpty() ? null : threads.of(some.get(i));
      for (Point call : state == null ? List.<Point>of() : calls) {
        byCall.computeIfAbsent(call, any -> new ArrayList<>()).add(state);
      }
    }
    return all == null ? null : byCall;
  }

  /**
   * Whether a wait is as the graph has it. Where no hook ends a wait for a monitor, the thread may
   * have gone on to another between two polls, and only the JVM can say.
   */
  public boolean stillWaits(Waiter waiter) {
    Thread live = waiter.thread().get();
    if (live == null || waiter.pending().isOver()) {
      return false;
    }
    if (!(waiter.pending() instanceof PolledWait polled) || polled.monitor() == null) {
      return true;
    }
    JvmMonitors.Blockage now = JvmMonitors.blockage(live);
    return now != null && now.monitor().equals(polled.monitor());
  }

  /** When the thread's latest stack was taken, or zero. */
  public long taken(ThreadState thread) {
    Cached known = cached.get(thread);
    return known == null ? 0 : known.taken;
  }

  /** The stack of its acquire, or as much of that as its thread's present stack shows. */
  public @Nullable CallStack acquire(Holder holder) {
    Wanted wanted = holder.stack() == null ? Wanted.of(holder) : null;
    CallStack now = wanted == null ? null : of(wanted);
    Place place = holder.place();
    return now == null ? holder.stack() : place == null ? now : Where.acquireIn(now, place);
  }

  public void takeOf(Stream<Waiter> waiters, Need need) {
    take(waiters.filter(one -> one.stack() == null && one.stopsItsThread()).map(Wanted::of), need);
  }

  public @Nullable CallStack of(Wanted wanted) {
    Cached known = cached.get(wanted.thread);
    if (known == null || known.taken < wanted.since || (known.waiting && !wanted.waiting)) {
      return null;
    }
    known.used = clock.now();
    return CallStack.ifKept(known.stack);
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
    Iterator<Cached> oldestFirst = cached.values().iterator();
    while (oldestFirst.hasNext()
        && (now - oldestFirst.next().used > KEPT || cached.size() > MOST)) {
      oldestFirst.remove();
    }
  }

  /** What the JVM's threads are running, all together. Null if that cannot be afforded now. */
  public @Nullable Set<StackTraceElement> runningFrames() {
    return stacks.runningFrames();
  }
}
