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
 * Says, for one moment, whether a test's unfinished work is going to give back what it has out.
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

  /** Takes whether only the thread that took it can give it back, as with a lock. */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  ReturnChance of(TestCall deed, boolean owned) {
    List<TestWork> others =
        unfinished.stream().filter(work -> !owned || work.thread() == deed.thread).toList();
    boolean holderGoesOn =
        deed.link.basis() == TestLink.Basis.MEANWHILE
            || others.stream().anyMatch(work -> work.includes(deed));
    Wanted wanted = wanted(deed);
    boolean callback =
        !owned && callers(deed).anyMatch(frame -> finder.makesCallback(frame, wanted));
    if ((holderGoesOn && isInItsCall(deed, wanted))
        || (!owned && isHandedOn(deed, wanted, callback))) {
      return ReturnChance.RETURNING;
    }
    // An event loop that is older than the test may yet run the callback, or it may never be run.
    return callback || !others.isEmpty() ? ReturnChance.BUSY : ReturnChance.NONE;
  }

  /**
   * Whether the test took it through, or gave it to, an extension that cleans up after the class.
   */
  boolean isEntrusted(TestCall deed) {
    Wanted wanted = wanted(deed);
    return callers(deed).anyMatch(frame -> finder.entrustsTo("afterAll", frame, wanted));
  }

  private static Wanted wanted(TestCall deed) {
    return Wanted.at(Failures.frames(deed).get(0), deed.stats.kind);
  }

  /** Whether the thread has gone on in a method that led to the acquire, and will give it back. */
  private boolean isInItsCall(TestCall deed, Wanted wanted) {
    List<Point> now = stackOf(deed.thread);
    List<Divergence> shared =
        deed.stack == null
            ? Divergence.from(deed.place, now)
            : Divergence.shared(callsOf(acquireOf(deed, deed.stack)), now);
    if (shared.isEmpty()) {
      return deed.stack == null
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
   * Only work that was handed over after the acquire can have been given what was acquired.
   *
   * @param callback whether the code that acquired has made a callback that gives it back
   */
  private boolean isHandedOn(TestCall deed, Wanted wanted, boolean callback) {
    IdentityHashMap<TestWork, Boolean> known =
        returners.computeIfAbsent(wanted, any -> new IdentityHashMap<>());
    return unfinished.stream()
        .filter(work -> work.link().since() - deed.time >= 0)
        .anyMatch(work -> callback || known.computeIfAbsent(work, any -> returns(work, wanted)));
  }

  private boolean returns(TestWork work, Wanted wanted) {
    Thread thread = work.thread();
    return callersIn(work.link().origin()).anyMatch(frame -> finder.makesCallback(frame, wanted))
        || (thread != null && anyReturnsIt(frames(stackOf(thread)).filter(isOwn(wanted)), wanted));
  }

  private static Stream<StackTraceElement> callers(TestCall deed) {
    return deed.stack == null && deed.place != null
        ? Stream.of(deed.place.frame())
        : callersIn(deed.stack);
  }

  private static Stream<StackTraceElement> callersIn(@Nullable Throwable stack) {
    return CallOwnership.frames(stack)
        .takeWhile(frame -> !KnownLibraries.runsTests(frame.getClassName()))
        .filter(frame -> !isJdks(frame) && !isAgents(frame));
  }

  private boolean anyReturnsIt(Stream<StackTraceElement> frames, Wanted wanted) {
    return frames.anyMatch(frame -> !isJdks(frame) && finder.returnsAnothers(frame, wanted));
  }

  private static Predicate<StackTraceElement> isOwn(Wanted wanted) {
    return frame -> wanted.isOwn(frame.getClassName());
  }

  /** A stamp's hook is in the caller, so its stack lacks the frame of the lock's own method. */
  private static StackTraceElement[] acquireOf(TestCall deed, Throwable stack) {
    boolean stamp = deed.place != null && deed.place.site.operation() == Operation.STAMP;
    return Stream.concat(
            Stream.ofNullable(stamp ? STAMPED_LOCK : null), Stream.of(stack.getStackTrace()))
        .toArray(StackTraceElement[]::new);
  }

  private List<Point> stackOf(Thread thread) {
    return stacks.computeIfAbsent(thread, any -> callsOf(ThreadInternals.stack(thread)));
  }

  private static List<Point> callsOf(StackTraceElement[] frames) {
    return Point.of(
        Stream.of(frames).filter(one -> !isAgents(one)).toArray(StackTraceElement[]::new));
  }

  private static Stream<StackTraceElement> frames(List<Point> calls) {
    return calls.stream().map(Point::frame);
  }

  private static boolean isAgents(StackTraceElement frame) {
    return CallStack.of(frame).isInAgent();
  }

  private static boolean isJdks(StackTraceElement frame) {
    return JdkCode.isClass(frame.getClassName());
  }
}
