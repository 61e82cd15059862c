package dev.holdup.analysis.cycles;

import dev.holdup.analysis.findings.Returns;
import dev.holdup.base.budget.Need;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Divergence.Point;
import dev.holdup.state.threads.Holder;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Says whether waiting threads would give back their permits or borrowed objects if they could go
 * on. If they would not, what looks like a deadlock is a leak, or another thread has the job.
 */
final class WaitingHolders {
  /** So many holders have their stacks checked, and stand for any others. */
  private static final int CHECKED = 32;

  /** Fewer than these say too little about holders that have no stack. */
  private static final int FEWEST_FOR_OTHERS = 8;

  /** A hold that has outlived the call that took it, and the wait that its thread is in. */
  record Lease(Holder holder, Waiter waiter) {}

  private final StackCache stacks;
  private final Returns returns;

  WaitingHolders(StackCache stacks, Returns returns) {
    this.stacks = stacks;
    this.returns = returns;
  }

  /**
   * What the least sure of the threads will do.
   *
   * @param callers see {@link Returns#byCaller}
   */
  Cleanup of(List<Lease> leases, List<StackTraceElement> callers) {
    // Two leases of a thread with one stack, or with none, may be from a call that has ended.
    Set<List<Long>> calls = new HashSet<>();
    for (Lease lease : leases) {
      CallStack acquire = lease.holder.stack();
      if (!calls.add(
          List.of(lease.waiter.thread().id(), acquire == null ? 0 : acquire.fingerprint()))) {
        return Cleanup.NONE;
      }
    }
    List<Lease> checked =
        leases.stream()
            .filter(lease -> lease.holder.stack() != null || lease.holder.place() != null)
            .limit(CHECKED)
            .toList();
    if (checked.size() < Math.min(leases.size(), FEWEST_FOR_OTHERS)) {
      return Cleanup.NONE;
    }
    stacks.takeOf(checked.stream().map(Lease::waiter), Need.EVIDENCE);
    return checked.stream()
        .map(lease -> of(lease, callers))
        .min(Comparator.comparing(Cleanup::level))
        .orElse(Cleanup.NONE);
  }

  private Cleanup of(Lease lease, List<StackTraceElement> callers) {
    CallStack now = stacks.of(lease.waiter);
    return now == null
        ? Cleanup.NONE
        : returns.byCaller(
            lease.holder,
            Point.of(now.frames()),
            now.isWhole(),
            // Without the acquire's stack, a known caller may just be asking again.
            lease.holder.stack() == null ? List.of() : callers);
  }
}
