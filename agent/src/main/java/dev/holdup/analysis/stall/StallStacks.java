package dev.holdup.analysis.stall;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Stall;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stacks of the threads in the stalls of one round. */
final class StallStacks {
  /** A stack that is older is taken again. */
  private static final long FRESH = Clock.SECONDS;

  /** Where nothing says since when a thread has been in the way, a stack serves up to this age. */
  private static final long USABLE = 15 * Clock.SECONDS;

  /** A hold that is younger may well have ended, unseen, before its stack was taken. */
  private static final long BRIEF = 10 * Clock.MILLIS;

  private static final int MOST_GROUPS = 3;
  private static final int MOST_NAMES = 8;

  private final StackCache stacks;
  private final Places places;
  private final long now;

  StallStacks(StackCache stacks, Places places, long now) {
    this.stacks = stacks;
    this.places = places;
    this.now = now;
  }

  /** Only holds that are old enough for {@link #within} are worth it. */
  void lookAtHolders(Stream<Holder> holders) {
    stacks.take(
        holders
            .filter(holder -> now - holder.since() >= 2 * FRESH)
            .flatMap(holder -> Stream.ofNullable(holder.thread()))
            .map(thread -> new Wanted(thread, now - FRESH)),
        Need.STALL);
  }

  /** Each stack is from within its thread's hold, where that is known. */
  void lookAtRoots(Stream<Chain> chains, int most, Need need) {
    stacks.take(
        chains.flatMap(
            chain ->
                chain.root().stream()
                    .limit(most)
                    .map(
                        thread -> new Wanted(thread, Math.max(now - FRESH, since(chain, thread))))),
        need);
  }

  /** Null also for a hold of one of the JDK's own locks, of which only the thread is known. */
  private static @Nullable Holder hold(Chain chain, ThreadState thread) {
    return chain.last().queue().stats.hasHolds() ? chain.last().blockers().holds.get(thread) : null;
  }

  private long since(Chain chain, ThreadState thread) {
    Holder holder = hold(chain, thread);
    return holder == null ? now - USABLE : holder.since();
  }

  private boolean isFleeting(Chain chain, ThreadState thread) {
    Holder holder = hold(chain, thread);
    return holder != null
        && (holder.isOver() || (now - holder.since() < BRIEF && chain.end() == Chain.End.ROOT));
  }

  /** Where the thread is. Null if it has not been seen during this hold. */
  @Nullable Seen root(Chain chain, ThreadState thread) {
    CallStack stack =
        isFleeting(chain, thread) ? null : stacks.of(new Wanted(thread, since(chain, thread)));
    return stack == null
        ? null
        : new Seen(thread.name(), thread, null, stack, stacks.taken(thread));
  }

  void lookAtWaiters(Stream<Waiter> waiters) {
    // A waiter's place is mostly known without it, so the roots come first.
    stacks.takeOf(waiters, Need.PROFILE);
  }

  @Nullable CallStack of(ThreadState thread) {
    return stacks.of(new Wanted(thread, now - USABLE));
  }

  /** The holder's stack, if that is from well inside its hold, and not from around its ends. */
  @Nullable CallStack within(Holder holder) {
    ThreadState thread = holder.thread();
    return thread == null || holder.isOver()
        ? null
        : stacks.of(new Wanted(thread, holder.since() + FRESH));
  }

  /** One thread, and where it was at that time. */
  record Seen(
      String name,
      @Nullable ThreadState thread,
      @Nullable Place place,
      @Nullable CallStack stack,
      long time) {}

  /** A waiter stays where it is. */
  Seen seen(Waiter waiter) {
    return new Seen(
        waiter.thread().name(), waiter.thread(), waiter.place(), stacks.of(waiter), now);
  }

  /** Where the hold was taken. */
  Seen taken(Holder holder) {
    return new Seen(holder.threadName(), holder.thread(), holder.place(), holder.stack(), now);
  }

  /**
   * The threads with one stack.
   *
   * @param mixed whether others have another site
   */
  record Alike(Where where, List<Seen> threads, boolean mixed) {
    long time() {
      return threads.stream().mapToLong(Seen::time).max().orElseThrow();
    }

    Stall.Group group(long now) {
      return new Stall.Group(
          threads.size(),
          threads.stream().limit(MOST_NAMES).map(Seen::name).toList(),
          where.site(),
          threads.get(0).stack == null ? List.of() : where.stack(),
          Math.max(0, now - time()) / 1e9);
    }
  }

  /**
   * The largest groups at the commonest site first, and of those the ones with a stack. A thread
   * that is known only by a library's line counts only if no other is known better.
   */
  List<Alike> groups(List<Seen> threads) {
    boolean anyStack = threads.stream().anyMatch(one -> one.stack != null);
    boolean anyNamed =
        threads.stream().anyMatch(one -> one.stack != null && !one.stack.isAnonymous());
    Map<Object, List<Seen>> alike = new LinkedHashMap<>();
    Map<CallStack, List<StackTraceElement>> paths = new HashMap<>();
    for (Seen one : threads) {
      CallStack stack = one.stack;
      Place place = one.place;
      if (stack != null && anyNamed && stack.isAnonymous()) {
        // Only some of a busy service's pipelines have a line, and those stand for the rest.
        continue;
      }
      if (stack != null) {
        List<StackTraceElement> path =
            paths.computeIfAbsent(stack, any -> Where.withoutReflection(List.of(any.frames())));
        alike
            .computeIfAbsent(
                List.of(path, Where.text(Where.own(null, stack))), any -> new ArrayList<>())
            .add(one);
      } else if (place != null && (place.application || !anyStack)) {
        alike.computeIfAbsent(place, any -> new ArrayList<>()).add(one);
      }
    }
    Map<String, Integer> bySite = new HashMap<>();
    List<Alike> groups = new ArrayList<>();
    for (List<Seen> group : alike.values()) {
      Where where = Where.inApplication(places, group.get(0).place, group.get(0).stack);
      bySite.merge(where.site(), group.size(), Integer::sum);
      groups.add(new Alike(where, group, false));
    }
    return groups.stream()
        .sorted(
            Comparator.comparingInt((Alike one) -> -bySite.getOrDefault(one.where.site(), 0))
                .thenComparing(one -> one.threads.get(0).stack == null)
                .thenComparingInt(one -> -one.threads.size()))
        .limit(MOST_GROUPS)
        .map(one -> new Alike(one.where, one.threads, bySite.size() > 1))
        .toList();
  }
}
