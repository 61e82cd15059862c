package dev.holdup.stall;

import dev.holdup.clock.Clock;
import dev.holdup.model.Stall;
import dev.holdup.observe.Need;
import dev.holdup.observe.RecentStacks;
import dev.holdup.observe.RecentStacks.Wanted;
import dev.holdup.observe.Waiter;
import dev.holdup.site.CallStack;
import dev.holdup.site.Place;
import dev.holdup.site.Places;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stacks of the threads in the stalls of one snapshot. */
final class Sights {
  /** A stack that is older is taken again. */
  private static final long FRESH = Clock.SECONDS;

  /** Up to this age it still serves, if no newer one can be afforded. */
  private static final long USABLE = 15 * Clock.SECONDS;

  /** A hold that is younger may well have ended, unseen, before its stack was taken. */
  private static final long BRIEF = 10 * Clock.MILLIS;

  private static final int MOST_GROUPS = 3;
  private static final int MOST_NAMES = 8;

  private final RecentStacks recent;
  private final Places places;
  private final long now;

  Sights(RecentStacks recent, Places places, long now) {
    this.recent = recent;
    this.places = places;
    this.now = now;
  }

  /** Only holds that are old enough for {@link #isWithin} are worth it. */
  void lookAtHolders(Stream<Holder> holders) {
    recent.take(
        holders
            .filter(holder -> now - holder.since() >= 2 * FRESH)
            .flatMap(holder -> Stream.ofNullable(holder.thread()))
            .map(thread -> new Wanted(thread, now - FRESH)),
        Need.STALL);
  }

  /** Each stack is from within its thread's hold, where that is known. */
  void lookAtRoots(List<Chain> chains, int most) {
    recent.take(
        chains.stream()
            .flatMap(
                chain ->
                    chain.root().stream().limit(most).map(thread -> wanted(chain, thread, FRESH))),
        Need.STALL);
  }

  private Wanted wanted(Chain chain, ThreadState thread, long age) {
    Holder holder = chain.last().blockers().holds.get(thread);
    return new Wanted(thread, Math.max(now - age, holder == null ? 0 : holder.since()));
  }

  /** Of a hold that was over too soon to be looked into, only its place is known. */
  Seen root(Chain chain, ThreadState thread) {
    Holder holder = chain.last().blockers().holds.get(thread);
    boolean over = holder != null && holder.isOver();
    boolean brief = holder != null && now - holder.since() < BRIEF && chain.end() == Chain.End.ROOT;
    CallStack stack = over || brief ? null : recent.of(wanted(chain, thread, USABLE));
    return new Seen(thread.name(), stack != null || holder == null ? null : holder.place(), stack);
  }

  void lookAtWaiters(Stream<Waiter> waiters) {
    // A waiter's place is mostly known without it, so the roots come first.
    recent.takeOf(waiters, Need.PROFILE);
  }

  @Nullable CallStack of(ThreadState thread) {
    return recent.of(new Wanted(thread, now - USABLE));
  }

  /** Whether the holder's stack is from well inside its hold, and not from around its ends. */
  boolean isWithin(Holder holder) {
    ThreadState thread = holder.thread();
    return thread != null
        && recent.of(new Wanted(thread, holder.since() + FRESH)) != null
        && !holder.isOver();
  }

  /** One thread, and where it is. */
  record Seen(String thread, @Nullable Place place, @Nullable CallStack stack) {}

  Seen seen(Waiter waiter) {
    return new Seen(waiter.thread().name(), waiter.place(), recent.of(waiter));
  }

  /**
   * The threads with one stack.
   *
   * @param mixed whether others have another
   */
  record Alike(Where where, List<Seen> threads, boolean mixed) {
    Stall.Group group() {
      List<String> names = threads.stream().limit(MOST_NAMES).map(Seen::thread).toList();
      return new Stall.Group(threads.size(), names, where.site(), where.stack());
    }
  }

  /** The largest groups, largest first. A thread with no stack counts only if none has one. */
  List<Alike> groups(List<Seen> threads) {
    boolean anyStack = threads.stream().anyMatch(one -> one.stack != null);
    Map<Long, List<StackTraceElement>> frames = new HashMap<>();
    Map<Object, List<Seen>> byStack = new LinkedHashMap<>();
    for (Seen one : threads) {
      Object key =
          one.stack != null
              ? (Object)
                  frames.computeIfAbsent(
                      one.stack.fingerprint(),
                      any ->
                          Where.withoutReflection(
                              List.of(Objects.requireNonNull(one.stack).frames())))
              : anyStack ? null : one.place;
      if (key != null) {
        byStack.computeIfAbsent(key, any -> new ArrayList<>()).add(one);
      }
    }
    return byStack.values().stream()
        .sorted(Comparator.comparingInt(group -> -group.size()))
        .limit(MOST_GROUPS)
        .map(
            group ->
                new Alike(
                    Where.of(places, group.get(0).place, group.get(0).stack),
                    group,
                    byStack.size() > 1))
        .toList();
  }
}
