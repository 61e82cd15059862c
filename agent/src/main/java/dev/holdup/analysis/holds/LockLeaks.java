package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.FindingType;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.List;
import java.util.Objects;

/**
 * Describes the locks whose holders have ended. Some are closed for good on purpose, and only ever
 * tried afterwards, so it takes a thread that has waited to confirm a leak.
 */
public final class LockLeaks implements Detector {
  private final Places places;

  public LockLeaks(Places places) {
    this.places = places;
  }

  /**
   * Adds those that a thread has waited for. A hold that no hook recorded comes to light only that
   * way, and only the round can tell such a lock: by now a holder may have unlocked and ended.
   */
  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {
    List<Fault> faults = verdicts.standing;
    graph.abandoned().forEach(holder -> verdicts.happened.add(of(holder, false)));
    for (Holder holder : graph.holders()) {
      if (holder.thread() == null && holder.stats() != null) {
        verdicts.markLasting(FindingType.LOCK_LEAK, holder.stats());
      }
    }
    for (Holder holder : graph.wanted()) {
      if (holder.thread() == null && holder.lock() == null) {
        faults.add(of(holder, true));
      }
    }
    for (Resource lock : graph.contended()) {
      for (Holder holder : lock.holders()) {
        LockStats stats = holder.stats();
        if (holder.thread() == null
            && holder.lock() != null
            && holder.isOwned()
            && stats != null
            && stats.hasHolds()) {
          faults.add(
              holder.place() == null ? unseen(holder, lock.waiters().get(0)) : of(holder, true));
        }
      }
    }
  }

  private Fault of(Holder holder, boolean waitedFor) {
    return fault(
        holder,
        waitedFor,
        Where.of(places, holder.place(), holder.stack()),
        holder.place() == null ? " Its lock() was not seen." : "");
  }

  private Fault unseen(Holder holder, Waiter waiter) {
    return fault(
        holder,
        true,
        Where.of(places, waiter.place(), waiter.stack()),
        " Its lock() was not seen, so the site is where another thread waits for it.");
  }

  private static Fault fault(Holder holder, boolean waitedFor, Where where, String aboutTheSite) {
    String text =
        "Thread \""
            + holder.threadName()
            + "\" ended while it held this lock, with a hold count of "
            + holder.count()
            + ". Nothing can unlock it now, and "
            + (waitedFor ? "another thread has waited for it." : "no thread has waited for it yet.")
            + aboutTheSite
            + (waitedFor ? " Give" : " Unless it is meant to stay locked, give")
            + " each lock() an unlock() in a finally block.";
    return new Fault(
        FindingType.LOCK_LEAK,
        Objects.requireNonNull(holder.stats()),
        waitedFor ? Confidence.CONFIRMED : Confidence.SUSPECTED,
        Fault.SiteProof.KNOWN_LINE,
        1,
        where,
        Fault.evidence(holder.threadName(), List.of(), List.of(), holder.count()),
        null,
        count -> count == 1 ? text : text + " It has happened " + count + " times.");
  }
}
