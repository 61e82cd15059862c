package dev.holdup.scan.loops;

import dev.holdup.base.clock.Clock;
import dev.holdup.scan.loops.LoopPoll.Standstill;

/**
 * The time of one loop's standstills of one sort that no stack has accounted for. Stacks are
 * rationed and may come too late, so the next one stands for some of it.
 */
final class UnchargedTime {
  /** After so long with no standstill, the next says nothing of the earlier ones. */
  private static final long FORGOTTEN = 10 * Clock.SECONDS;

  private long total;
  private long seen;
  private long nanos;

  /** Adds what the polls have found since the last call. */
  void add(Standstill latest) {
    nanos = (latest.since() - seen > FORGOTTEN ? 0 : nanos) + latest.total() - total;
    total = latest.total();
    seen = latest.seen();
  }

  long nanos() {
    return nanos;
  }

  void limitTo(long most) {
    nanos = Math.min(nanos, most);
  }

  long take() {
    long taken = nanos;
    nanos = 0;
    return taken;
  }
}
