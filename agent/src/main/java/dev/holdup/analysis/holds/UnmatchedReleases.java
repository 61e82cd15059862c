package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Candidates;
import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Prose;
import dev.holdup.record.events.Event;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.PermitCounts;
import dev.holdup.record.limit.Surplus;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes releases that had no acquire. The accounts and the locks themselves detect them. */
public final class UnmatchedReleases implements Detector {

  private final Places places;

  public UnmatchedReleases(Places places) {
    this.places = places;
  }

  @Override
  public void take(Event event, Verdicts verdicts) {
    if (event instanceof Event.UnlockByNonOwner unlock) {
      verdicts.happened.add(of(unlock));
    }
  }

  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {
    for (LimitReading limit : graph.limits()) {
      for (Surplus surplus : limit.surpluses()) {
        Call release = surplus.release();
        if (surplus.permits() > 0) {
          verdicts.happened.add(
              release != null
                  ? atKnownLine(limit, surplus, release)
                  : atUnknownLine(limit, surplus));
        } else {
          verdicts.withdrawn.merge(limit.stats(), -surplus.permits(), Long::sum);
        }
      }
    }
    graph
        .permits()
        .forEach(
            (stats, counts) -> {
              if (counts.excess() != 0) {
                verdicts.markLasting(FindingType.UNMATCHED_RELEASE, stats);
              }
            });
  }

  private Fault atKnownLine(LimitReading limit, Surplus surplus, Call release) {
    Where where = Where.of(places, release);
    Where otherRelease = otherRelease(release, surplus.otherRelease());
    boolean twice = otherRelease != null && !otherRelease.site().equals(where.site());
    List<Finding.Candidate> both =
        otherRelease != null && twice
            ? List.of(candidate(where, surplus), candidate(otherRelease, surplus))
            : List.of();
    String cause =
        otherRelease != null && twice
            ? " One call released twice: here, and at "
                + otherRelease.site()
                + ". Remove one of the two."
            : " This release had no acquire. Look for a release() that runs twice, or after a failed tryAcquire().";
    return fault(limit, surplus, Fault.SiteProof.KNOWN_LINE, true, release, where, both, cause);
  }

  /** The thread's other release, if its method was running at this one. */
  private @Nullable Where otherRelease(Call release, @Nullable Place other) {
    CallStack stack = release.stack();
    if (other == null || stack == null) {
      boolean sameMethod =
          other != null && release.place() != null && other.isIn(release.place().frame());
      return sameMethod ? Where.of(places, other, null) : null;
    }
    CallStack there = Where.acquireIn(stack, other);
    return there == null ? null : Where.of(places, other, there);
  }

  private static Finding.Candidate candidate(Where where, Surplus surplus) {
    return new Finding.Candidate(where.site(), where.stack(), surplus.permits());
  }

  private Fault atUnknownLine(LimitReading limit, Surplus surplus) {
    long all = limit.stats().unmatched.get();
    Candidates candidates = new Candidates(places, surplus.suspects(), all, Set.of());
    Candidates.Ranked first = candidates.likeliest();
    if (first == null) {
      String unseen =
          " The extra release ran before the agent was attached, so its line is not known.";
      return fault(
          limit,
          surplus,
          Fault.SiteProof.GUESSED_LINE,
          true,
          null,
          Where.UNKNOWN,
          List.of(),
          unseen);
    }
    List<Finding.Candidate> listed = candidates.list();
    String cause =
        listed.isEmpty()
            ? " Every release that could be the extra one is here. Look for one that runs twice for one acquire."
            : " Holdup cannot tell which release was the extra one, so this stack is a guess among "
                + listed.size()
                + " candidates. Look for two releases that run for one acquire.";
    boolean singledOut = listed.isEmpty() || candidates.isSingledOut();
    return fault(
        limit,
        surplus,
        Fault.SiteProof.GUESSED_LINE,
        singledOut,
        first.origin().call(),
        first.where(),
        listed,
        cause);
  }

  /** A finding is confirmed only with its line: a page must not send anybody to an innocent one. */
  private static Fault fault(
      LimitReading limit,
      Surplus surplus,
      Fault.SiteProof basis,
      boolean sureOfLine,
      @Nullable Call release,
      Where where,
      List<Finding.Candidate> candidates,
      String cause) {
    PermitCounts counts = limit.counts();
    long total = counts.limit() + counts.excess();
    String key = limit.stats().key;
    String standing =
        " released but never acquired: the semaphore now has "
            + total
            + ", with "
            + (counts.estimated() ? "an estimated limit of " : "a limit of ")
            + counts.limit()
            + ".";
    String innocent =
        counts.estimated()
            ? " If the limit is higher, set "
                + LockOptions.line(key, "limit", Long.toString(total))
                + "."
            : " If it raises the limit on purpose, set "
                + LockOptions.line(
                    key, "resize", release == null ? "Class.method" : where.function())
                + ".";
    return new Fault(
        FindingType.UNMATCHED_RELEASE,
        limit.stats(),
        counts.estimated() || !sureOfLine ? Confidence.SUSPECTED : Confidence.CONFIRMED,
        basis,
        surplus.permits(),
        where,
        Fault.evidence(release == null ? "unknown" : release.thread(), candidates, List.of(), 0),
        release == null ? null : release.trace(),
        count ->
            Prose.counted(count, "permit")
                + (count == 1 ? " was" : " were")
                + standing
                + cause
                + innocent);
  }

  private Fault of(Event.UnlockByNonOwner unlock) {
    String thread = unlock.call().thread();
    boolean pool = unlock.stats().kind == Kind.POOL;
    String holder = unlock.owner() == null ? "" : ", which thread \"" + unlock.owner() + "\" held";
    String handOff =
        unlock.owner() == null
            ? ""
            : " Only its holder can unlock a lock: to release on another thread, use a Semaphore.";
    return new Fault(
        FindingType.UNMATCHED_RELEASE,
        unlock.stats(),
        Confidence.CONFIRMED,
        Fault.SiteProof.KNOWN_LINE,
        1,
        Where.of(places, unlock.call()),
        Fault.evidence(thread, List.of(), List.of(), 0),
        unlock.call().trace(),
        count ->
            pool
                ? "Thread \""
                    + thread
                    + "\" returned "
                    + unlock.stats().terms().one()
                    + " that was not borrowed from this pool, or was already returned. The pool has thrown IllegalStateException "
                    + Prose.counted(count, "time")
                    + ". Look for a return or a close() that runs twice."
                : "Thread \""
                    + thread
                    + "\" unlocked a lock that it did not hold"
                    + holder
                    + ". This has thrown IllegalMonitorStateException "
                    + Prose.counted(count, "time")
                    + ". Look for an unlock() that runs twice, or after a failed tryLock() or an interrupted lockInterruptibly()."
                    + handOff);
  }
}
