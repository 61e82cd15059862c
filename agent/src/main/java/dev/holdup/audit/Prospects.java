package dev.holdup.audit;

import dev.holdup.library.JdkCode;
import dev.holdup.library.KnownLibraries;
import dev.holdup.site.CallStack;
import dev.holdup.site.ReturnFinder;
import dev.holdup.site.ReturnFinder.Wanted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says, for one moment, whether a test's unfinished work is going to give back what it has out.
 *
 * <p>That a thread is alive proves nothing: an idle event loop would excuse every leak. So the code
 * that the thread has yet to run is read, for a call that gives back.
 */
final class Prospects {
  private final List<Work> unfinished;
  private final ReturnFinder finder;
  private final IdentityHashMap<Thread, List<StackTraceElement>> stacks = new IdentityHashMap<>();
  private final Map<Wanted, IdentityHashMap<Work, Boolean>> returners = new HashMap<>();

  Prospects(List<Work> unfinished, ReturnFinder finder) {
    this.unfinished = unfinished;
    this.finder = finder;
  }

  /** Takes whether only the thread that took it can give it back, as with a lock. */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  Prospect of(Deed deed, boolean owned) {
    List<Work> others =
        unfinished.stream().filter(work -> !owned || work.thread() == deed.thread).toList();
    boolean holderGoesOn =
        deed.link.basis() == Link.Basis.MEANWHILE
            || others.stream().anyMatch(work -> work.includes(deed));
    Wanted wanted = wanted(deed);
    boolean callback =
        !owned && callers(deed).anyMatch(frame -> finder.makesCallback(frame, wanted));
    if ((holderGoesOn && isInItsCall(deed, wanted))
        || (!owned && isHandedOn(deed, wanted, callback))) {
      return Prospect.RETURNING;
    }
    // An event loop that is older than the test may yet run the callback, or it may never be run.
    return callback || !others.isEmpty() ? Prospect.BUSY : Prospect.NONE;
  }

  /**
   * Whether the test took it through, or gave it to, an extension that cleans up after the class.
   */
  boolean isEntrusted(Deed deed) {
    Wanted wanted = wanted(deed);
    return callers(deed).anyMatch(frame -> finder.entrustsTo("afterAll", frame, wanted));
  }

  private static Wanted wanted(Deed deed) {
    return Wanted.at(Failures.frames(deed).get(0), deed.stats.kind);
  }

  /**
   * Compares the stack of the acquire with the thread's stack now, from the outside in. Where they
   * part, the thread has gone on down the same method, or it has left the call and come round
   * again.
   */
  private boolean isInItsCall(Deed deed, Wanted wanted) {
    List<StackTraceElement> now = stackOf(deed.thread);
    List<StackTraceElement> then =
        deed.stack == null ? presumedStack(deed, now) : outermostFirst(deed.stack.getStackTrace());
    if (then.isEmpty()) {
      return now.stream().filter(isOwn(wanted)).anyMatch(one -> finder.returnsLater(one, wanted));
    }
    int shared = 0;
    while (shared < Math.min(then.size(), now.size())
        && isSamePlace(then.get(shared), now.get(shared))) {
      shared++;
    }
    if (shared == then.size() || shared == now.size()) {
      // It is at that acquire again.
      return false;
    }
    StackTraceElement was = then.get(shared);
    StackTraceElement is = now.get(shared);
    Stream<StackTraceElement> called = now.stream().skip(shared).filter(isOwn(wanted));
    if (!CallStack.isSameMethod(was, is)) {
      // One line has made both calls, as in use(pool.borrow()).
      return shared > 0
          && (finder.returnsLater(now.get(shared - 1), wanted) || anyReturnsIt(called, wanted));
    }
    return is.getLineNumber() > was.getLineNumber()
        && (finder.returnsLater(is, wanted)
            || finder.hasFinallySince(is, was.getLineNumber())
            || anyReturnsIt(Stream.concat(now.stream().limit(shared), called), wanted));
  }

  /** For an acquire of which only the line is known. Empty if its method is no longer running. */
  private static List<StackTraceElement> presumedStack(Deed deed, List<StackTraceElement> now) {
    for (int i = now.size() - 1; i >= 0 && deed.place != null; i--) {
      if (deed.place.isIn(now.get(i))) {
        return Stream.concat(now.stream().limit(i), Stream.of(deed.place.frame())).toList();
      }
    }
    return List.of();
  }

  /**
   * Only work that was handed over after the acquire can have been given what was acquired.
   *
   * @param callback whether the code that acquired has made a callback that gives it back
   */
  private boolean isHandedOn(Deed deed, Wanted wanted, boolean callback) {
    IdentityHashMap<Work, Boolean> known =
        returners.computeIfAbsent(wanted, any -> new IdentityHashMap<>());
    return unfinished.stream()
        .filter(work -> work.link().since() - deed.time >= 0)
        .anyMatch(work -> callback || known.computeIfAbsent(work, any -> returns(work, wanted)));
  }

  private boolean returns(Work work, Wanted wanted) {
    Thread thread = work.thread();
    return callersIn(work.link().origin()).anyMatch(frame -> finder.makesCallback(frame, wanted))
        || (thread != null && anyReturnsIt(stackOf(thread).stream().filter(isOwn(wanted)), wanted));
  }

  private static Stream<StackTraceElement> callers(Deed deed) {
    return deed.stack == null && deed.place != null
        ? Stream.of(deed.place.frame())
        : callersIn(deed.stack);
  }

  private static Stream<StackTraceElement> callersIn(@Nullable Throwable stack) {
    return Proof.frames(stack)
        .takeWhile(frame -> !KnownLibraries.runsTests(frame.getClassName()))
        .filter(frame -> !isJdks(frame) && !isAgents(frame));
  }

  private boolean anyReturnsIt(Stream<StackTraceElement> frames, Wanted wanted) {
    return frames.anyMatch(frame -> !isJdks(frame) && finder.returnsAnothers(frame, wanted));
  }

  private static Predicate<StackTraceElement> isOwn(Wanted wanted) {
    return frame -> wanted.isOwn(frame.getClassName());
  }

  private List<StackTraceElement> stackOf(Thread thread) {
    return stacks.computeIfAbsent(thread, any -> outermostFirst(thread.getStackTrace()));
  }

  /**
   * Of the JDK's frames it keeps only those that other code calls. The rest differ between a
   * throwable and a thread's stack, and so do the frames of lambdas' hidden classes.
   */
  private static List<StackTraceElement> outermostFirst(StackTraceElement[] frames) {
    List<StackTraceElement> kept = new ArrayList<>();
    boolean inJdk = true;
    for (int i = frames.length - 1; i >= 0; i--) {
      StackTraceElement frame = frames[i];
      if (!isAgents(frame)
          && !frame.getClassName().contains("/")
          && !frame.getClassName().startsWith("java.lang.invoke.")) {
        if (!inJdk || !isJdks(frame)) {
          kept.add(frame);
        }
        inJdk = isJdks(frame);
      }
    }
    return kept;
  }

  private static boolean isSamePlace(StackTraceElement one, StackTraceElement other) {
    return CallStack.isSameMethod(one, other)
        && (isJdks(one) || one.getLineNumber() == other.getLineNumber());
  }

  private static boolean isAgents(StackTraceElement frame) {
    return CallStack.of(frame).isInAgent();
  }

  private static boolean isJdks(StackTraceElement frame) {
    return JdkCode.isClass(frame.getClassName());
  }
}
