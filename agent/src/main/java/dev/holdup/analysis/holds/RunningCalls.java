package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Returns;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Pipelines;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Divergence;
import dev.holdup.state.site.Divergence.Point;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells an old hold that its own thread is still going to end from one that the thread has left
 * behind. One sight of the thread elsewhere settles that for good. A thread that is still at work
 * is looked at again, less often as its hold grows old.
 */
final class RunningCalls {
  private static final long LONGEST_BETWEEN_LOOKS = 60 * Clock.SECONDS;

  /** From this age the first look at a hold is evidence, which busy locks must not starve. */
  private static final long PRESSING = 5 * Clock.SECONDS;

  /** What is going to become of a hold. */
  enum Outlook {
    /** A running call is going to end it. */
    RUNNING,
    /** A library keeps it by design. */
    KEPT,
    LEFT,
    /**
     * The same, but its thread is further on in the method that took it, and may wait for a task.
     */
    LEFT_IN_CALL,
    /** It may only look old: see {@link RunningCalls#mayBeMispaired}. */
    UNSURE,
    /** No look at its thread could be afforded yet. */
    NOT_SEEN;

    boolean isLeft() {
      return this == LEFT || this == LEFT_IN_CALL;
    }
  }

  /** A finding does not rest on what was seen before its hold was overdue. */
  private record Key(Holder.Id hold, HoldState state, boolean overdue) {
    static Key of(Holder holder, boolean overdue) {
      return new Key(holder.id(), holder.state(), overdue);
    }
  }

  private record LastOutlook(Outlook outlook, long time) {}

  private final StackCache stacks;
  private final Returns returns;
  private final Map<ThreadState, List<Point>> looks = new HashMap<>();
  private Map<Key, LastOutlook> before = new HashMap<>();
  private Map<Key, LastOutlook> sights = new HashMap<>();

  RunningCalls(StackCache stacks, Returns returns) {
    this.stacks = stacks;
    this.returns = returns;
  }

  /** Forgets the holds that this pass has not asked about. */
  void endPass() {
    looks.clear();
    before = sights;
    sights = new HashMap<>();
  }

  /** How long a look at a hold of this age serves. */
  static long betweenLooks(long age) {
    return Math.min(LONGEST_BETWEEN_LOOKS, Math.max(Clock.SECONDS, age / 8));
  }

  /** Takes the stacks that these holds need, together. A first one comes before a fresher one. */
  void lookAt(List<Holder> holds, boolean overdue, long now) {
    Set<ThreadState> first = new LinkedHashSet<>();
    Set<ThreadState> again = new LinkedHashSet<>();
    for (Holder one : holds) {
      LastOutlook sight = before.get(Key.of(one, overdue));
      ThreadState thread = one.thread();
      boolean due =
          sight == null
              || (sight.outlook != Outlook.LEFT
                  && now - sight.time >= betweenLooks(now - one.since()));
      if (due && thread != null && !looks.containsKey(thread) && withoutALook(one) == null) {
        boolean pressing = overdue || now - one.since() >= PRESSING;
        (sight == null && pressing ? first : again).add(thread);
      }
    }
    again.removeAll(first);
    looks.putAll(stacks.calls(first, Need.EVIDENCE));
    looks.putAll(stacks.calls(again, Need.NAME));
  }

  boolean hasLookedAt(@Nullable ThreadState thread) {
    return looks.containsKey(thread);
  }

  private static @Nullable Outlook withoutALook(Holder one) {
    if (one.isKeptByDesign()) {
      return Outlook.KEPT;
    } else if (one.state() == HoldState.AT_WORK) {
      return Outlook.RUNNING;
    }
    return one.threadHasEnded()
            || one.state() == HoldState.THREW
            || one.state() == HoldState.LOST
            || one.isPipelines()
        ? Outlook.LEFT
        : null;
  }

  /**
   * Judges one hold, after {@link #lookAt}.
   *
   * @param newer how many later holds its thread has from the same call. A method that returns one
   *     permit returns the newest.
   */
  Outlook of(Holder one, boolean overdue, int newer, LimitReading limit, long now) {
    LastOutlook sight = before.get(Key.of(one, overdue));
    Outlook last = sight == null ? Outlook.NOT_SEEN : sight.outlook;
    Outlook plain = last == Outlook.LEFT ? last : withoutALook(one);
    List<Point> stack = looks.get(one.thread());
    Outlook fresh =
        plain != null || stack == null ? plain : judge(one, newer, limit, stack, last, now);
    // Read last: the thread may have returned the permit since the round, and then left or ended.
    if (fresh != null && !one.isOver()) {
      // Work that is just ending looks left behind, so it takes a second sight.
      sight =
          new LastOutlook(last == Outlook.RUNNING && fresh.isLeft() ? Outlook.UNSURE : fresh, now);
    }
    if (sight == null) {
      return Outlook.NOT_SEEN;
    }
    sights.put(Key.of(one, overdue), sight);
    return sight.outlook;
  }

  private Outlook judge(
      Holder holder, int newer, LimitReading limit, List<Point> stack, Outlook last, long now) {
    boolean running;
    if (holder.state() == HoldState.IN_CALL) {
      running = mayRelease(returns.byEachCall(holder, stack), newer);
    } else {
      Cleanup cleanup = returns.byCaller(holder, stack, true, limit.pattern().callers());
      if (!(cleanup.isAtLeast(Cleanup.Level.ALWAYS) && newer == 0)
          && mayBeMispaired(holder, limit, stack, now)) {
        return Outlook.UNSURE;
      }
      Cleanup.Level enough =
          holder.state().hasIdentity() ? Cleanup.Level.IN_USE : Cleanup.Level.LATER;
      running =
          (cleanup.isAtLeast(enough) && (newer == 0 || cleanup.several()))
              || (newer == 0 && isInSession(holder, stack, last))
              || (newer == 0 && blocksOnIt(holder, stack));
    }
    if (!running || last == Outlook.LEFT_IN_CALL) {
      return newer == 0 && isFurtherOn(holder, stack) ? Outlook.LEFT_IN_CALL : Outlook.LEFT;
    }
    return stack.stream().map(Point::frame).anyMatch(KnownLibraries::isKeeper)
        ? Outlook.KEPT
        : Outlook.RUNNING;
  }

  /**
   * Behind a wrapper a release ends its thread's newest hold. So a method that takes each permit
   * before it returns the last has one hold that looks ever older, for as long as calls go on.
   */
  private static boolean mayBeMispaired(
      Holder holder, LimitReading limit, List<Point> stack, long now) {
    CallStack acquire = holder.stack();
    List<StackTraceElement> callers = limit.pattern().callers();
    List<StackTraceElement> its =
        acquire == null
            ? callers
            : Arrays.stream(acquire.frames())
                .filter(frame -> CallStack.isAmong(frame, callers))
                .limit(1)
                .toList();
    return limit.pattern().reach() == Reach.IN_CALLER
        && now - limit.lastHandOn() < limit.stats().leakNanos
        && stack.stream().anyMatch(point -> CallStack.isAmong(point.frame(), its));
  }

  /**
   * A method that has a release of its own is trusted, unless its code shows that to be behind it.
   */
  private static boolean mayRelease(List<Cleanup> calls, int newer) {
    return calls.isEmpty()
        || calls.stream().anyMatch(call -> call.several() || call.level() == Cleanup.Level.UNKNOWN)
        || calls.stream().filter(call -> call.isAtLeast(Cleanup.Level.LATER)).count() > newer;
  }

  /**
   * Nothing on a stack says which session a method will close. A thread that asks the pool again is
   * likelier to be in a later request, unless it has been seen at work with this connection.
   */
  private boolean isInSession(Holder holder, List<Point> stack, Outlook last) {
    CallStack acquire = holder.stack();
    StackTraceElement borrow = sessionsBorrow(acquire);
    return borrow != null
        && (last == Outlook.RUNNING
            || stack.stream().noneMatch(point -> CallStack.isSameMethod(point.frame(), borrow)))
        && returns.byAnyScope(holder, stack);
  }

  private static boolean isFurtherOn(Holder holder, List<Point> stack) {
    CallStack acquire = holder.stack();
    List<StackTraceElement> taker = Where.fromTaker(holder.place(), acquire);
    List<Divergence> shared = acquire == null ? List.of() : Divergence.shared(acquire, stack, true);
    return !taker.isEmpty()
        && Stream.concat(shared.stream(), Divergence.from(holder.place(), stack).stream())
            .anyMatch(
                one -> CallStack.isSameMethod(one.now().frame(), taker.get(0)) && one.hasGoneOn());
  }

  /** A pipeline that a thread has subscribed to gives back what it borrowed, as it ends. */
  private static boolean blocksOnIt(Holder holder, List<Point> stack) {
    CallStack acquire = holder.stack();
    List<StackTraceElement> taker = Where.fromTaker(null, acquire);
    return !taker.isEmpty()
        && stack.stream().map(Point::frame).anyMatch(Pipelines::blocksIn)
        && stack.stream()
            .anyMatch(
                point ->
                    CallStack.isSameMethod(point.frame(), taker.get(0))
                        && point.line() == taker.get(0).getLineNumber());
  }

  private static @Nullable StackTraceElement sessionsBorrow(@Nullable CallStack acquire) {
    return acquire != null && Arrays.stream(acquire.frames()).anyMatch(KnownLibraries::isSession)
        ? acquire.frames()[0]
        : null;
  }
}
