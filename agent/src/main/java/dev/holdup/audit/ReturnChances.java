package dev.holdup.audit;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Divergence;
import dev.holdup.state.site.Divergence.Point;
import dev.holdup.state.site.ReturnFinder;
import dev.holdup.state.site.ReturnFinder.Wanted;
import dev.holdup.state.site.Site.Operation;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Predicts whether a test's unfinished work will release what the test still holds. It caches
 * stacks, so it is valid for one moment only.
 *
 * <p>That a thread is alive proves nothing: an idle event loop would excuse every leak. So the code
 * that the thread has yet to run is read, for a call that gives back.
 */
final class ReturnChances {
  private static final StackTraceElement STAMPED_LOCK =
      new StackTraceElement(StampedLock.class.getName(), "lock", null, -1);

  private final List<TestWork> unfinished;
  private final ReturnFinder finder;
  private final IdentityHashMap<Thread, List<Point>> stacks = new IdentityHashMap<>();
  private final Map<Wanted, IdentityHashMap<TestWork, Boolean>> returners = new HashMap<>();

  ReturnChances(List<TestWork> unfinished, ReturnFinder finder) {
    this.unfinished = unfinished;
    this.finder = finder;
  }

  /**
   * Predicts whether an open acquire will be released.
   *
   * @param owned whether only the acquiring thread can release it, as with a lock
   */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  ReturnChance of(TestCall call, boolean owned) {
    List<TestWork> others =
        unfinished.stream().filter(work -> !owned || work.thread() == call.thread).toList();
    boolean holderGoesOn =
        call.link.relation() == TestLink.Relation.UNLINKED
            || others.stream().anyMatch(work -> work.includes(call));
    Wanted wanted = wanted(call);
    boolean callback =
        !owned && callers(call).anyMatch(frame -> finder.makesCallback(frame, wanted));
    if ((holderGoesOn && isInItsCall(call, wanted))
        || (!owned && isHandedOn(call, wanted, callback))) {
      return ReturnChance.RETURNING;
    }
    // An event loop that is older than the test may yet run the callback, or it may never be run.
    return callback || !others.isEmpty() ? ReturnChance.BUSY : ReturnChance.NONE;
  }

  /** Whether the acquiring code calls an extension whose {@code afterAll} releases. */
  boolean isEntrusted(TestCall call) {
    Wanted wanted = wanted(call);
    return callers(call).anyMatch(frame -> finder.entrustsTo("afterAll", frame, wanted));
  }

  private static Wanted wanted(TestCall call) {
    return Wanted.at(Failures.frames(call).get(0), call.stats.kind);
  }

  /** Whether the thread is still in a method that led to the acquire, with a release ahead. */
  private boolean isInItsCall(TestCall call, Wanted wanted) {
    List<Point> now = stackOf(call.thread);
    List<Divergence> shared =
        call.stack == null
            ? Divergence.from(call.place, now)
            : Divergence.shared(callsOf(acquireOf(call, call.stack)), now);
    if (shared.isEmpty()) {
      return call.stack == null
          && frames(now).filter(isOwn(wanted)).anyMatch(one -> finder.returnsLater(one, wanted));
    }
    Divergence last = shared.get(shared.size() - 1);
    int depth = now.indexOf(last.now());
    Stream<StackTraceElement> others =
        Stream.concat(frames(now).limit(depth), frames(now).skip(depth).filter(isOwn(wanted)));
    return last.hasGoneOn()
        && (finder.returnsLater(last.now().frame(), wanted)
            || finder.hasFinallySince(
                last.now().frame(), Objects.requireNonNull(last.earlier()).line())
            || anyReturnsIt(others, wanted));
  }

  /**
   * Whether unfinished work will release it. Only work submitted after the acquire can have been
   * given the resource.
   *
   * @param callback whether the code that acquired has made a callback that gives it back
   */
  private boolean isHandedOn(TestCall call, Wanted wanted, boolean callback) {
    IdentityHashMap<TestWork, Boolean> known =
        returners.computeIfAbsent(wanted, any -> new IdentityHashMap<>());
    return unfinished.stream()
        .filter(work -> work.link().since() - call.time >= 0)
        .anyMatch(work -> callback || known.computeIfAbsent(work, any -> returns(work, wanted)));
  }

  private boolean returns(TestWork work, Wanted wanted) {
    Thread thread = work.thread();
    return callersIn(work.link().origin()).anyMatch(frame -> finder.makesCallback(frame, wanted))
        || (thread != null && anyReturnsIt(frames(stackOf(thread)).filter(isOwn(wanted)), wanted));
  }

  private static Stream<StackTraceElement> callers(TestCall call) {
    return call.stack == null && call.place != null
        ? Stream.of(call.place.frame())
        : callersIn(call.stack);
  }

  private static Stream<StackTraceElement> callersIn(@Nullable Throwable stack) {
    return CallOwnership.frames(stack)
        .takeWhile(frame -> !KnownLibraries.runsTests(frame.getClassName()))
        .filter(frame -> !isJdkFrame(frame) && !isAgentFrame(frame));
  }

  private boolean anyReturnsIt(Stream<StackTraceElement> frames, Wanted wanted) {
    return frames.anyMatch(
        frame -> !isJdkFrame(frame) && finder.releasesWithoutAcquiring(frame, wanted));
  }

  private static Predicate<StackTraceElement> isOwn(Wanted wanted) {
    return frame -> wanted.isOwn(frame.getClassName());
  }

  /**
   * The stack of an acquire. A {@code StampedLock} is hooked in its caller, so the missing frame of
   * the lock's own method is added.
   */
  private static StackTraceElement[] acquireOf(TestCall call, Throwable stack) {
    boolean stamp = call.place != null && call.place.site.operation() == Operation.STAMP;
    return Stream.concat(
            Stream.ofNullable(stamp ? STAMPED_LOCK : null), Stream.of(stack.getStackTrace()))
        .toArray(StackTraceElement[]::new);
  }

  private List<Point> stackOf(Thread thread) {
    return stacks.computeIfAbsent(thread, any -> callsOf(ThreadInternals.stack(thread)));
  }

  private static List<Point> callsOf(StackTraceElement[] frames) {
    return Point.of(
        Stream.of(frames).filter(one -> !isAgentFrame(one)).toArray(StackTraceElement[]::new));
  }

  private static Stream<StackTraceElement> frames(List<Point> calls) {
    return calls.stream().map(Point::frame);
  }

  private static boolean isAgentFrame(StackTraceElement frame) {
    return CallStack.of(frame).isInAgent();
  }

  private static boolean isJdkFrame(StackTraceElement frame) {
    return JdkCode.isClass(frame.getClassName());
  }
}
