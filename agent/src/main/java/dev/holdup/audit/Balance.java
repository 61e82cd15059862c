package dev.holdup.audit;

import dev.holdup.record.limit.Limit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one test has taken of one limit, less what it has given back, on the threads that are linked
 * to it on one basis. Its {@link LimitBalances}'s monitor guards it.
 */
final class Balance {
  private static final int MOST_TAKEN = 4096;
  private static final int MOST_RELEASES = 16;

  /** How far back the taking is looked for that a release ends. */
  private static final int SEARCHED = 256;

  final LimitBalances tally;
  final TestRun test;
  final TestLink.Basis basis;

  /** Its tally refers to it only weakly. */
  final Limit limit;

  /** Oldest first. */
  final List<TestCall> taken = new ArrayList<>(2);

  /** The releases that may have had no acquire. */
  final List<TestCall> releases = new ArrayList<>(0);

  /** The synchronizer, so that a collected semaphore hides nothing. */
  @Nullable Object kept;

  /** Negative if more has been given back than taken. */
  long net;

  /** Permits that it has given back, and that may be those of any of its takings. */
  long unpaired;

  /** Permits that others have given back, and that may have been its own. */
  long doubt;

  /** The most permits that it is proven to have released too many. */
  long surplus;

  Balance(LimitBalances tally, TestLink link, Limit limit) {
    this.tally = tally;
    this.test = link.test();
    this.basis = link.basis();
    this.limit = limit;
  }

  long debt() {
    return Math.max(0, -net);
  }

  void take(TestCall deed) {
    if (taken.size() == MOST_TAKEN) {
      // From the middle: the oldest are likeliest to be leaks, and the newest to come back next.
      unpaired = Math.max(0, unpaired - taken.remove(MOST_TAKEN / 2).left);
    }
    taken.add(deed);
    change(deed.left);
  }

  /**
   * Ends the current thread's newest takings; with a key, only that call's. Returns how many
   * permits they had.
   */
  @SuppressWarnings("ReferenceEquality") // A thread's equals is the application's code.
  long endOwn(@Nullable Object key, long permits) {
    long wanted = permits;
    for (int i = taken.size() - 1, last = Math.max(0, i - SEARCHED); i >= last && wanted > 0; i--) {
      TestCall deed = taken.get(i);
      if (deed.thread == Thread.currentThread() && (key == null || deed.key == key)) {
        long part = Math.min(wanted, deed.left);
        wanted -= part;
        deed.left -= part;
        if (deed.left == 0) {
          taken.remove(i);
        }
      }
    }
    change(wanted - permits);
    return permits - wanted;
  }

  /** A release from outside the call that acquired. It is given only if it can be one too many. */
  void giveBack(TestLink link, @Nullable TestCall release, long permits) {
    long rest = permits - endOwn(null, permits);
    if (rest > 0) {
      acquit(link.since());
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

  /** A task is likeliest to return what was taken just before it was handed over. */
  private void acquit(long handedOver) {
    for (int i = taken.size() - 1, last = Math.max(0, i - SEARCHED); i >= last; i--) {
      TestCall deed = taken.get(i);
      if (deed.suspicion == 0 && deed.time - handedOver <= 0) {
        deed.suspicion--;
        return;
      }
    }
  }

  void doubt(long permits) {
    doubt = Math.min(doubt + permits, Math.max(0, net));
  }

  private void change(long permits) {
    net += permits;
    doubt(0);
    if (net <= 0) {
      taken.clear();
      unpaired = -net;
    }
  }
}
