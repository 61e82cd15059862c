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
import org.jspecify.annotations.Nullable;

/** The threads that each name has lately been seen to refuse. */
final class Refusals {
  private static final long REMEMBERED = 3 * Clock.SECONDS;
  private static final int MOST_THREADS = 8;

  /**
   * One thread's latest refusal.
   *
   * @param thread its id
   * @param forOthers whether it was an asynchronous request or a reactive pipeline, which its
   *     thread only ran for some caller
   */
  record Refused(long thread, boolean forOthers, long time) {
    boolean isOf(@Nullable ThreadState state) {
      return state != null && state.id() == thread;
    }
  }

  private final Map<LockStats, List<Refused>> latest = new HashMap<>();

  void take(Event.Refusal refusal, long now) {
    CallStack stack = CallStack.ifKept(refusal.stack());
    List<Refused> its = latest.computeIfAbsent(refusal.stats(), any -> new ArrayList<>());
    its.removeIf(one -> one.thread == refusal.caller());
    its.add(
        new Refused(
            refusal.caller(),
            refusal.caller() < 0 || (stack != null && Pipelines.runsIn(stack.frames())),
            now));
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
