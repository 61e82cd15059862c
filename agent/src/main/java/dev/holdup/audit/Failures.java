package dev.holdup.audit;

import dev.holdup.analysis.cycles.Cycle;
import dev.holdup.analysis.loops.BlockingLines;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Terms;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a test's assertion errors, each with the line to fix on top of its stack trace. */
final class Failures {
  private static final int MOST_OTHERS = 5;

  private Failures() {}

  /**
   * Builds the error for a leak.
   *
   * @param candidates the acquires that may be the ones still out
   * @param busy whether some of the test's work may still be going on
   */
  static AssertionError leak(
      FindingType type, long count, List<TestCall> candidates, boolean busy) {
    TestRun test = candidates.get(0).link.test();
    LockStats stats = candidates.get(0).stats;
    boolean guessed = candidates.stream().mapToLong(one -> one.left).sum() > count;
    Terms terms = stats.terms();
    String what =
        switch (stats.kind) {
          case SEMAPHORE, POOL ->
              terms.counted(count) + ' ' + terms.acquired + " and not " + terms.released;
          default -> "the lock still held, " + Prose.counted(count, "unlock") + " short";
        };

    String fact =
        test.isJudged()
            ? "all tests have ended, and " + test.rules.name() + " has left " + what + "."
            : "the test ended with " + what + ".";
    String hint =
        busy
            ? " If work that the test began is still going to "
                + terms.release
                + " it, wait for that in the test."
            : "";
    return failure(type, fact, terms.leakAdvice + hint, guessed, candidates);
  }

  static AssertionError surplus(long permits, List<TestCall> candidates) {
    return failure(
        FindingType.UNMATCHED_RELEASE,
        "the test released " + Prose.counted(permits, "permit") + " that it had not acquired.",
        "Look for a release() that runs twice, or after a failed tryAcquire().",
        true,
        candidates);
  }

  static AssertionError refused(List<TestCall> releases) {
    LockStats stats = releases.get(0).stats;
    String fact =
        stats.kind == Kind.POOL
            ? "the test returned "
                + stats.terms().one()
                + " that was not borrowed from this pool, or was already returned."
            : "the test unlocked a lock that its thread did not hold.";
    return failure(
        FindingType.UNMATCHED_RELEASE,
        fact,
        "That threw "
            + Prose.counted(releases.size(), "exception")
            + ". Look for "
            + (stats.kind == Kind.POOL
                ? "a return or a close() that runs twice."
                : "an unlock() that runs twice, or after a failed tryLock()."),
        false,
        releases);
  }

  private static AssertionError failure(
      FindingType type, String fact, String advice, boolean guessed, List<TestCall> calls) {
    Map<StackTraceElement, TestCall> lines = new LinkedHashMap<>();
    calls.stream()
        .sorted(
            Comparator.comparingInt((TestCall one) -> -one.suspicion)
                .thenComparing(one -> one.stack == null))
        .forEach(one -> lines.putIfAbsent(frames(one).get(0), one));
    List<TestCall> ranked = List.copyOf(lines.values());
    TestCall first = ranked.get(0);
    boolean choice = guessed && ranked.size() > 1;
    AssertionError failure =
        error(
            type,
            first.stats.name,
            frames(first),
            fact
                + " The call was on thread \""
                + ThreadState.nameOf(first.thread)
                + "\". "
                + (choice
                    ? "Holdup cannot tell which call is at fault, so this line is a guess among "
                        + ranked.size()
                        + ". "
                    : "")
                + advice);
    ranked.stream()
        .skip(1)
        .limit(MOST_OTHERS)
        .forEach(
            one -> failure.addSuppressed(suppressed(choice ? "or here" : "and here", frames(one))));
    return failure;
  }

  static AssertionError of(Cycle cycle) {
    Cycle.Step first = cycle.steps().get(0);
    AssertionError failure = error(cycle.type(), first.lock(), frames(first), cycle.message());
    cycle.steps().stream()
        .skip(1)
        .forEach(
            step ->
                failure.addSuppressed(
                    suppressed(
                        '"' + step.call().thread() + "\" wants " + step.lock(), frames(step))));
    return failure;
  }

  static AssertionError of(BlockingLines.Line line) {
    return error(FindingType.EVENT_LOOP_BLOCKED, line.group().name, line.frames(), line.message());
  }

  private static List<StackTraceElement> frames(Cycle.Step step) {
    return Where.fromSite(step.call().place(), step.call().stack());
  }

  /**
   * The stack to show for a call. If a task ran only library code, it is the stack that submitted
   * the task.
   */
  static List<StackTraceElement> frames(TestCall call) {
    List<StackTraceElement> own = frames(call.place, call.stack);
    Throwable origin = call.link.origin();
    return origin == null
            || (!own.isEmpty() && !KnownLibraries.actsForCaller(own.get(0).getClassName()))
        ? own
        : frames(null, origin);
  }

  private static List<StackTraceElement> frames(@Nullable Place place, @Nullable Throwable stack) {
    return Where.fromSite(place, stack == null ? null : CallStack.of(stack.getStackTrace()));
  }

  private static AssertionError error(
      FindingType type, String lock, List<StackTraceElement> frames, String text) {
    String site = Where.text(frames.isEmpty() ? null : frames.get(0));
    return traced(
        new AssertionError(
            Log.printable(type.label() + " on " + lock + " at " + site + ": " + text)),
        frames);
  }

  private static Throwable suppressed(String title, List<StackTraceElement> frames) {
    return traced(new Throwable(Log.printable(title)), frames);
  }

  private static <T extends Throwable> T traced(T thrown, List<StackTraceElement> frames) {
    // A copied frame would print its loader's name, which no ordinary trace has.
    thrown.setStackTrace(
        frames.stream()
            .map(
                at ->
                    new StackTraceElement(
                        at.getClassName(),
                        at.getMethodName(),
                        at.getFileName(),
                        at.getLineNumber()))
            .toArray(StackTraceElement[]::new));
    return thrown;
  }
}
