package dev.holdup.record.permits;

import dev.holdup.state.site.Call;
import dev.holdup.state.site.Place;
import org.jspecify.annotations.Nullable;

/**
 * A release from outside any acquiring call, for which no permit had been handed on. It is a debt
 * against the holds that were open at that moment.
 */
final class UnownedRelease {
  final long time;
  final long thread;
  final @Nullable Call call;

  /** Whether it may return a permit that was taken before the agent came. */
  final boolean preAttach;

  long permits;

  /**
   * False if its call held several permits at once, so that any of its releases may be the extra.
   */
  boolean lineKnown = true;

  /** Where its thread returned a permit of its own, just before or after. */
  @Nullable Place otherRelease;

  UnownedRelease(long time, long thread, @Nullable Call call, long permits, boolean preAttach) {
    this.time = time;
    this.thread = thread;
    this.call = call;
    this.permits = permits;
    this.preAttach = preAttach;
  }
}
