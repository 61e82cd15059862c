package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.follow.Followed;
import dev.holdup.model.Finding;
import dev.holdup.model.FindingType;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Listener;
import dev.holdup.observe.RecentStacks;
import dev.holdup.observe.Scan;
import dev.holdup.observe.ThreadStacks;
import dev.holdup.observe.WholeStacks;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitCounts;
import dev.holdup.permits.Surplus;
import dev.holdup.record.Event;
import dev.holdup.site.Cleanup;
import dev.holdup.site.Places;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Runs every detector over one scan, and over the events since the last. */
public final class Diagnosis {
  public final Findings findings;
  public final LeftBehind leftBehind;

  private final PermitLeaks leaks;
  private final UnmatchedReleases releases;
  private final LongHolds longHolds;
  private final LockLeaks lockLeaks;
  private final Deadlocks deadlocks;
  private final Deadlocks hangs;
  private final LockOrders orders;
  private final Episodes episodes;
  private final Leftovers leftovers;
  private final Predicate<String> insidePool;

  public Diagnosis(
      Places places,
      Clock clock,
      Health health,
      ThreadStacks stacks,
      RecentStacks recent,
      WholeStacks wholeStacks,
      Listener listener,
      Predicate<String> insidePool,
      Function<Cleanup.Question, Cleanup> cleanups) {
    this.insidePool = insidePool;
    findings = new Findings(clock, health, listener);
    Returns returns = new Returns(places, cleanups);
    OverdueHolds overdue = new OverdueHolds(clock, wholeStacks, returns);
    leftBehind = overdue.leftBehind;
    leaks = new PermitLeaks(places, clock, overdue);
    releases = new UnmatchedReleases(places);
    longHolds = new LongHolds(places, clock, stacks, recent);
    lockLeaks = new LockLeaks(places);
    deadlocks = new Deadlocks(places, recent, returns, false);
    hangs = new Deadlocks(places, recent, returns, true);
    orders = new LockOrders(places);
    leftovers = new Leftovers(places);
    episodes = new Episodes(places, clock, listener);
  }

  public void take(Event event) {
    if (event instanceof Event.Nesting nesting) {
      orders.add(nesting);
    } else if (event instanceof Event.SlowWait wait) {
      episodes.add(wait);
    } else if (event instanceof Event.SlowHold hold) {
      episodes.add(hold);
    } else if (event instanceof Event.UnlockByNonOwner unlock) {
      happened(releases.of(unlock));
    }
  }

  /** Brings the findings up to date. */
  public void judge(Scan scan, Followed followed) {
    List<Fault> standing = new ArrayList<>();
    Set<ThreadState> deadlocked = deadlocks.find(scan, followed, standing);
    lockLeaks.find(scan, standing);
    List<Holder> slowWork = leaks.find(scan, followed, deadlocked, standing);
    longHolds.find(scan, slowWork, deadlocked, standing);
    orders.find(scan.now(), this::happened);
    scan.abandoned().forEach(holder -> happened(lockLeaks.of(holder, false)));
    scan.collected().forEach(leftovers::collected);
    for (LimitReading limit : scan.limits()) {
      for (Surplus surplus : limit.surpluses()) {
        if (surplus.permits() > 0) {
          happened(releases.of(limit, surplus));
        } else {
          findings.withdraw(FindingType.UNMATCHED_RELEASE, limit.stats(), -surplus.permits());
        }
      }
    }
    Set<LockStats> withSurplus = new HashSet<>(scan.permits().keySet());
    withSurplus.removeIf(
        stats -> scan.permits().getOrDefault(stats, PermitCounts.NONE).excess() == 0);
    Set<LockStats> stillAbandoned = new HashSet<>();
    for (Holder holder : scan.holders()) {
      if (holder.thread() == null && holder.stats() != null) {
        stillAbandoned.add(holder.stats());
      }
    }
    standing.removeIf(this::isPoolsOwn);
    findings.stand(
        standing,
        Map.of(FindingType.UNMATCHED_RELEASE, withSurplus, FindingType.LOCK_LEAK, stillAbandoned));
  }

  private void happened(Fault fault) {
    if (!isPoolsOwn(fault)) {
      findings.happened(fault);
    }
  }

  /**
   * A watched pool speaks for the locks inside it. A cycle through one is the application's too.
   */
  private boolean isPoolsOwn(Fault fault) {
    return fault.type() != FindingType.DEADLOCK
        && fault.stats().kind != Kind.POOL
        && insidePool.test(fault.stats().key);
  }

  /** See {@link Leftovers#atExit}. */
  public List<Finding> outAtExit(Scan scan, List<Holder> ofClosedPools, long exit) {
    return leftovers.atExit(scan, ofClosedPools, exit).stream()
        .filter(fault -> !isPoolsOwn(fault))
        .map(findings::unlisted)
        .toList();
  }

  /** For an audit: each cycle that would hang a test. It makes no finding. */
  public List<Cycle> hangs(Scan scan, Followed followed) {
    return hangs.hanging(scan, followed);
  }

  /** Whether another look soon would settle something. */
  public boolean isUnsure(long now) {
    return deadlocks.isUnsure(now);
  }
}
