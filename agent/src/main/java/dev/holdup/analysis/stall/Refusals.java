package dev.holdup.analysis.stall;

import dev.holdup.base.clock.Clock;
import dev.holdup.libraries.Pipelines;
import dev.holdup.record.events.Event;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The threads that each name has lately been seen to refuse. */
final class Refusals {
  private static final long REMEMBERED = 3 * Clock.SECONDS;
  private static final int MOST_THREADS = 8;

  /**
   * One thread's latest refusal.
   *
   * @param forOthers whether the thread only ran a reactive pipeline, for some caller
   */
  record Refused(ThreadState thread, boolean forOthers, long time) {}

  private final Map<LockStats, List<Refused>> latest = new HashMap<>();

  void take(Event.Refusal refusal, long now) {
    CallStack stack = refusal.call().stack();
    List<Refused> its = latest.computeIfAbsent(refusal.stats(), any -> new ArrayList<>());
    its.removeIf(one -> one.thread.equals(refusal.thread()));
    its.add(new Refused(refusal.thread(), stack != null && Pipelines.runsIn(stack.frames()), now));
    if (its.size() > MOST_THREADS) {
      its.remove(0);
    }
  }

  void forgetOld(long now) {
    latest.values().forEach(its -> its.removeIf(one -> now - one.time > REMEMBERED));
    latest.values().removeIf(List::isEmpty);
  }

  List<Refused> of(LockStats stats) {
    return latest.getOrDefault(stats, List.of());
  }
}
