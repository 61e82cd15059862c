package dev.holdup.scan.graph;

import dev.holdup.libraries.Peer;
import dev.holdup.record.pools.BorrowAttempt;
import dev.holdup.record.pools.Origin;
import dev.holdup.record.pools.PipelineLoan;
import dev.holdup.record.pools.PoolLimit;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.Holder;
import org.jspecify.annotations.Nullable;

/**
 * What a reactive pipeline that holds a connection is known to wait for.
 *
 * @param stack of the call that waits
 * @param nested whether it waits for the very pool that it holds a connection of
 */
public record PipelineWait(Activity.Doing doing, @Nullable CallStack stack, boolean nested) {
  /** Null if neither its connection nor a borrow inside its call shows anything. */
  public static @Nullable PipelineWait of(Holder holder, WaitGraph graph) {
    if (!(holder.hold() instanceof PipelineLoan loan)) {
      return null;
    }
    Origin origin = loan.origin;
    PipelineWait inner = origin == null ? null : inside(origin, holder, graph);
    return inner != null ? inner : onItsConnection(loan);
  }

  private static @Nullable PipelineWait inside(Origin call, Holder holder, WaitGraph graph) {
    for (Resource resource : graph.contended()) {
      for (Waiter waiter : resource.waiters()) {
        if (waiter.pending() instanceof BorrowAttempt attempt
            && attempt.limit instanceof PoolLimit pool
            && isInside(attempt.origin(), call)) {
          boolean nested = pool.equals(holder.lock());
          String what = nested ? "a second connection of the same pool" : pool.stats().name;
          return new PipelineWait(waitingFor(what), waiter.stack(), nested);
        }
      }
    }
    for (Holder other : graph.holders()) {
      if (other.hold() instanceof PipelineLoan loan && isInside(loan.origin, call)) {
        PipelineWait wait = onItsConnection(loan);
        if (wait != null) {
          return wait;
        }
      }
    }
    return null;
  }

  private static boolean isInside(@Nullable Origin inner, Origin outer) {
    return inner != null && inner.isInside(outer);
  }

  private static @Nullable PipelineWait onItsConnection(PipelineLoan loan) {
    Peer peer = loan.awaits();
    return peer == null ? null : new PipelineWait(waitingFor(peer.words), loan.stack(), false);
  }

  private static Activity.Doing waitingFor(String what) {
    return new Activity.Doing("waiting for " + what, false);
  }
}
