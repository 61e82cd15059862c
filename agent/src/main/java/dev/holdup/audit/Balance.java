package dev.holdup.audit;

import dev.holdup.record.limit.Limit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test's acquires minus its releases of one limit, on the threads that have one {@link
 * TestLink.Relation} to the test. The monitor of its {@link LimitBalances} guards it.
 */
final class Balance {
  private static final int MOST_TAKEN = 4096;
  private static final int MOST_RELEASES = 16;

  /** How many of the newest acquires are searched for the one that a release ends. */
  private static final int SEARCHED = 256;

  final LimitBalances limitBalances;
  final TestRun test;
  final TestLink.Relation relation;

  /** Keeps the limit alive, since {@link LimitBalances} refers to it only weakly. */
  final Limit limit;

  /** The acquires that may still be open, oldest first. */
  final List<TestCall> taken = new ArrayList<>(2);

  /** The releases that may have had no acquire. */
  final List<TestCall> releases = new ArrayList<>(0);

  /** Keeps the synchronizer alive, so that garbage collection cannot hide a leak. */
  @Nullable Object kept;

  /** Negative if more has been given back than taken. */
  long net;

  /** Permits that the test has released, and that match no particular acquire. */
  long unpaired;

  /** Permits that others have released, and that may have been this test's. */
  long maybeReturned;

  /** The largest number of permits that the test has provably released without acquiring. */
  long surplus;

  Balance(LimitBalances limitBalances, TestLink link, Limit limit) {
    this.limitBalances = limitBalances;
    this.test = link.test();
    this.relation = link.relation();
    this.limit = limit;
  }

  long debt() {
    return Math.max(0, -net);
  }

  void take(TestCall call) {
    if (taken.size() == MOST_TAKEN) {
      // From the middle: the oldest are likeliest to be leaks, and the newest to come back next.
      unpaired = Math.max(0, unpaired - taken.remove(MOST_TAKEN / 2).left);
    }
    taken.add(call);
    change(call.left);
  }

  /**
   * Ends the current thread's newest acquires.
   *
   * @param token if not null, only the acquires with this call token are ended
   * @return how many permits those acquires had
   */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  long endOwn(@Nullable Object token, long permits) {
    long wanted = permits;
    for (int i = taken.size() - 1, last = Math.max(0, i - SEARCHED); i >= last && wanted > 0; i--) {
      TestCall call = taken.get(i);
      if (call.thread == Thread.currentThread() && (token == null || call.token == token)) {
        long part = Math.min(wanted, call.left);
        wanted -= part;
        call.left -= part;
        if (call.left == 0) {
          taken.remove(i);
        }
      }
    }
    change(wanted - permits);
    return permits - wanted;
  }

  /**
   * Records a release from outside the method call that acquired.
   *
   * @param release null unless this release may be one too many
   */
  void giveBack(TestLink link, @Nullable TestCall release, long permits) {
    long rest = permits - endOwn(null, permits);
    if (rest > 0) {
      lowerSuspicion(link.since());
      unpaired += rest;
      change(-rest);
    }
    if (release != null && (rest > 0 || release.suspicion > 0)) {
      release.suspicion += net < 0 ? 1 : 0;
      if (releases.size() == MOST_RELEASES) {
        releases.remove(MOST_RELEASES / 2);
      }
      releases.add(release);
    }
  }

  /** Marks the last acquire before a task was submitted as the one it probably released. */
  private void lowerSuspicion(long handedOver) {
    for (int i = taken.size() - 1, last = Math.max(0, i - SEARCHED); i >= last; i--) {
      TestCall call = taken.get(i);
      if (call.suspicion == 0 && call.time - handedOver <= 0) {
        call.suspicion--;
        return;
      }
    }
  }

  void addMaybeReturned(long permits) {
    maybeReturned = Math.min(maybeReturned + permits, Math.max(0, net));
  }

  private void change(long permits) {
    net += permits;
    addMaybeReturned(0);
    if (net <= 0) {
      taken.clear();
      unpaired = -net;
    }
  }
}
