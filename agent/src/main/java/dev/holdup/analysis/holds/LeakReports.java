package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Candidates;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.base.model.Terms;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.limit.ReturnPattern.Reach;
import dev.holdup.record.limit.StackTotal;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Puts into words what is known of a leak, and what is only guessed. */
final class LeakReports {
  /** What became of a call that kept its permit, where no correct program has that history. */
  enum LeakProof {
    THREW("that call ended by an exception."),
    THREAD_ENDED("has ended."),
    PILING_UP("that call returned without releasing it, as later calls keep doing."),
    LOST("the application no longer has a reference to it.");

    private final String text;

    LeakProof(String text) {
      this.text = text;
    }
  }

  private static final int MOST_COMPARED = 64;

  private static final String NO_STACK =
      " Stacks are sampled on a pool this busy, so this is the line where that thread last borrowed.";

  private final Places places;
  private final Clock clock;

  LeakReports(Places places, Clock clock) {
    this.places = places;
    this.clock = clock;
  }

  /** The example is one of the overdue holders of that line, and has the proof if any has. */
  Fault atKnownLine(
      LimitReading limit,
      Holder holder,
      @Nullable LeakProof proof,
      long permits,
      long oldest,
      long now) {
    String thread = " Thread \"" + holder.threadName() + '"';
    Terms terms = limit.stats().terms();
    String reason;
    if (holder.state().hasIdentity()) {
      reason =
          thread
              + " borrowed one, and "
              + (proof == null
                  ? "no running call is going to " + terms.release + " it."
                  : proof.text)
              + (holder.stack() == null ? NO_STACK : "")
              + inUse(limit)
              + ' '
              + (holder.isPipelines()
                  ? "Release it on completion, error and cancellation, as with usingWhen."
                  : terms.leakAdvice)
              + ifAnonymous(holder);
    } else if (proof != null) {
      reason =
          thread
              + " acquired one, and "
              + proof.text
              + " No other code has ever released one on behalf of such a call."
              + inUse(limit)
              + " Release it in a finally block.";
    } else if (holder.state() == HoldState.IN_CALL) {
      reason =
          thread
              + " is still in the call that acquired one, but has skipped the release."
              + inUse(limit)
              + " Release it in a finally block.";
    } else {
      reason = thread + " acquired one." + inUse(limit) + advice(limit) + ifSlow(limit);
    }
    String age = Prose.duration(clock.age(oldest, now));
    return new Fault(
        FindingType.PERMIT_LEAK,
        limit.stats(),
        proof != null ? Confidence.CONFIRMED : Confidence.SUSPECTED,
        Fault.SiteProof.KNOWN_LINE,
        permits,
        Where.of(places, holder.place(), holder.stack()),
        Fault.evidence(holder.threadName(), List.of(), List.of(), 0),
        holder.trace(),
        count -> notBack(terms, count, ' ' + terms.acquired + " here", age) + reason);
  }

  Fault atUnknownLine(LimitReading limit, List<Holder> overdue, long permits, long now) {
    Set<List<String>> leftOver = new HashSet<>();
    if (limit.pattern().reach() != Reach.ANYWHERE || limit.stats().kind == Kind.POOL) {
      overdue.stream()
          .limit(MOST_COMPARED)
          .forEach(one -> leftOver.add(Where.of(places, one.place(), one.stack()).stack()));
    }
    long since = overdue.isEmpty() ? limit.lastHandOn() : overdue.get(0).since();
    String age = Prose.duration(clock.age(since, now));
    return guess(
        limit,
        Fault.SiteProof.GUESSED_LINE,
        permits,
        leftOver,
        count -> notBack(limit.stats().terms(), count, "", age) + inUse(limit),
        advice(limit) + ifSlow(limit));
  }

  Fault rising(LimitReading limit, FloorTrend trend) {
    String standing = trend.floor() + " of " + limit.counts().limit();
    return guess(
        limit,
        Fault.SiteProof.TREND,
        trend.leaked(),
        Set.of(),
        count ->
            "The minimum number of "
                + limit.stats().terms().unit
                + "s in use keeps rising, by "
                + count
                + " so far to "
                + standing
                + ", and more traffic does not explain it. That is a leak, or work that keeps getting slower.",
        advice(limit));
  }

  private Fault guess(
      LimitReading limit,
      Fault.SiteProof basis,
      long permits,
      Set<List<String>> preferred,
      LongFunction<String> facts,
      String advice) {
    List<StackTotal> origins = new ArrayList<>(limit.takers());
    if (origins.isEmpty()) {
      for (Holder holder : limit.holders()) {

        origins.add(new StackTotal(holder.acquire(), holder.since(), holder.count(), 0));
      }
    }
    Candidates candidates = new Candidates(places, origins, permits, preferred);
    Candidates.Ranked first = Objects.requireNonNull(candidates.likeliest());
    boolean objects = limit.holders().stream().anyMatch(holder -> holder.state().hasIdentity());
    String line =
        candidates.lines() == 1 && !objects
            ? " All that are in use were " + limit.stats().terms().acquired + " here."
            : (objects
                    ? " Stacks are sampled on a pool this busy"
                    : " Holdup cannot tell which were " + limit.stats().terms().released)
                + ", so this line is a guess among "
                + Prose.counted(candidates.lines(), "candidate")
                + ".";
    return new Fault(
        FindingType.PERMIT_LEAK,
        limit.stats(),
        Confidence.SUSPECTED,
        basis,
        permits,
        first.where(),
        Fault.evidence(first.origin().call().thread(), candidates.list(), List.of(), 0),
        null,
        count -> facts.apply(count) + line + advice);
  }

  static String ifAnonymous(Holder holder) {
    CallStack stack = holder.stack();
    return stack != null && stack.isAnonymous()
        ? " None of the application's code was on the stack, so its line is not known."
        : "";
  }

  private static String advice(LimitReading limit) {
    return " Look for a path, such as a failure or a cancellation, on which one is never "
        + limit.stats().terms().released
        + '.';
  }

  private static String notBack(Terms terms, long count, String which, String age) {
    return terms.counted(count)
        + which
        + (count == 1 ? " has" : " have")
        + " not been "
        + terms.released
        + " after "
        + age
        + '.';
  }

  private static String inUse(LimitReading limit) {
    PermitCounts counts = limit.counts();
    return " "
        + counts.used()
        + " of "
        + (counts.estimated() ? "about " : "")
        + counts.limit()
        + " are in use.";
  }

  private static String ifSlow(LimitReading limit) {
    return " If asynchronous work really takes this long, set "
        + LockOptions.line(limit.stats().key, "leak", "10m")
        + ".";
  }
}
