package dev.holdup.scan.follow;

import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.scan.jvm.StackCache.Wanted;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.threads.ThreadState;
import dev.holdup.state.threads.Wait;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The stacks of fork/join workers. An older stack is as good as a new one if its thread has used no
 * processor time since, so workers that are stuck cost one look each.
 */
final class WorkerStacks {
  /** A thread's processor time, and when that was first read. */
  private record Reading(long cpu, long since) {}

  private final StackCache stacks;
  private final Clock clock;
  private Map<ThreadState, Reading> before = Map.of();
  private Map<ThreadState, Reading> readings = new HashMap<>();

  /** The waits whose runners were proven, which a later lack of stacks does not undo. */
  private final Map<Wait, Set<ThreadState>> proofs = new WeakHashMap<>();

  WorkerStacks(StackCache stacks, Clock clock) {
    this.stacks = stacks;
    this.clock = clock;
  }

  void beginPass() {
    before = readings;
    readings = new HashMap<>();
  }

  /** Takes the stacks that are missing, of where these workers have been since that time. */
  void take(Collection<ThreadState> workers, long since, Need need) {
    stacks.take(
        workers.stream()
            .filter(worker -> of(worker, since) == null)
            .map(worker -> new Wanted(worker, since)),
        need);
  }

  /** Where the worker has been at that time or later, or null. */
  @Nullable CallStack of(ThreadState worker, long since) {
    long still = readings.computeIfAbsent(worker, this::read).since;
    return stacks.of(new Wanted(worker, Math.min(since, still), true));
  }

  /** No other worker has a part of what this wait is for. */
  void prove(Wait wait, Set<ThreadState> runners) {
    proofs.put(wait, runners);
  }

  boolean isProven(Wait wait, Set<ThreadState> runners) {
    return runners.equals(proofs.get(wait));
  }

  void forgetProof(Wait wait) {
    proofs.remove(wait);
  }

  private Reading read(ThreadState worker) {
    Thread thread = worker.get();
    long cpu = thread == null ? CpuTime.UNKNOWN : CpuTime.of(thread);
    Reading last = before.get(worker);
    return last != null && last.cpu == cpu && cpu != CpuTime.UNKNOWN
        ? last
        : new Reading(cpu, clock.now());
  }
}
