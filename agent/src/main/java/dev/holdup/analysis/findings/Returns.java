package dev.holdup.analysis.findings;

import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Divergence;
import dev.holdup.state.site.Divergence.Point;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.Holder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says from a thread's stack, and the code of the methods on it, whether the thread is going to
 * give back a permit or a borrowed object. That tells slow work from a leak, and a deadlock from
 * both.
 */
public final class Returns {
  private static final int MOST_REMEMBERED = 512;

  private final Places places;
  private final Function<Cleanup.Question, Cleanup> reader;
  private final Map<Cleanup.Question, Cleanup> answers = new HashMap<>();

  public Returns(Places places, Function<Cleanup.Question, Cleanup> reader) {
    this.places = places;
    this.reader = reader;
  }

  /**
   * For a hold that has outlived the method that took it, which was a wrapper's or a pool's.
   *
   * @param whole false if the outermost frames of {@code now} are missing
   * @param callers the lines at which the limit's permits have been seen to come back, in methods
   *     that also asked for them
   */
  public Cleanup byCaller(
      Holder holder, List<Point> now, boolean whole, List<StackTraceElement> callers) {
    CallStack acquire = holder.stack();
    if (acquire == null) {
      // Any of the known callers may be this hold's.
      return now.stream().anyMatch(point -> CallStack.isAmong(point.frame(), callers))
          ? new Cleanup(Cleanup.Level.LATER, false)
          : byEachCall(holder, now).stream().reduce(Cleanup.NONE, Cleanup::or);
    }
    List<Divergence> shared = Divergence.shared(acquire, now, whole);
    StackTraceElement site = Where.fromTaker(null, acquire).stream().findFirst().orElse(null);
    Cleanup best = Cleanup.NONE;
    for (int i = 0; i < shared.size(); i++) {
      Divergence divergence = shared.get(i);
      // The stacks do not part at the site if it borrows twice on one line, or in a loop.
      if (i == shared.size() - 1
          || (site != null && CallStack.isSameMethod(site, divergence.now().frame()))) {
        best = best.or(ask(divergence, holder, callers, false));
      }
    }
    return best;
  }

  /** For each invocation on the stack of the method that took the hold. */
  public List<Cleanup> byEachCall(Holder holder, List<Point> now) {
    return Divergence.from(holder.place(), now).stream()
        .map(divergence -> ask(divergence, holder, List.of(), false))
        .toList();
  }

  /**
   * Whether any method on the stack closes something on its way out, as one with a session does.
   */
  public boolean byAnyScope(Holder holder, List<Point> now) {
    return now.stream()
        .map(point -> ask(new Divergence(null, point), holder, List.of(), true))
        .anyMatch(cleanup -> cleanup.isAtLeast(Cleanup.Level.LATER));
  }

  /** Whether a call that was handed the permit is inside a {@code try} whose finally releases. */
  public boolean byTask(Holder holder, Point call) {
    return ask(new Divergence(null, call), holder, List.of(), false)
        .isAtLeast(Cleanup.Level.ALWAYS);
  }

  /** The lines of a frame's method that release the holder's semaphore. */
  public Set<Integer> releaseLines(Holder holder, StackTraceElement frame) {
    Place acquire = holder.place();
    return places.in(frame, Operation.RELEASE).stream()
        .filter(release -> acquire != null && release.site.lock().equals(acquire.site.lock()))
        .map(release -> release.site.line())
        .collect(Collectors.toSet());
  }

  private Cleanup ask(
      Divergence divergence, Holder holder, List<StackTraceElement> callers, boolean bySession) {
    if (answers.size() > MOST_REMEMBERED) {
      answers.clear();
    }
    StackTraceElement frame = divergence.now().frame();
    Set<Integer> lines =
        Stream.concat(
                releaseLines(holder, frame).stream(),
                callers.stream()
                    .filter(caller -> CallStack.isSameMethod(caller, frame))
                    .map(StackTraceElement::getLineNumber))
            .collect(Collectors.toSet());
    return answers.computeIfAbsent(new Cleanup.Question(divergence, lines, bySession), reader);
  }
}
