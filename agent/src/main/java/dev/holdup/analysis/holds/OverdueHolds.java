package dev.holdup.analysis.holds;

import dev.holdup.analysis.findings.Returns;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.analysis.holds.RunningCalls.Outlook;
import dev.holdup.base.clock.Clock;
import dev.holdup.libraries.Pipelines;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.scan.graph.PipelineWait;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Splits a limit's holds that are older than {@code leak} into slow work, which a running call is
 * going to end, and leaks, which nothing is known to end. Where callers are held up it judges
 * younger holds in the same way, so that a stall agrees with the finding that follows.
 */
public final class OverdueHolds {
  /**
   * One limit's overdue holds.
   *
   * @param slow each with the thread that is going to end it, or with none if a pipeline is
   * @param left those that no running call is going to end, oldest first
   * @param excused the permits of all overdue holds other than those that are left
   */
  record Split(List<Holder> slow, List<Holder> left, long excused) {}

  private static final long YOUNGEST = Clock.SECONDS;

  private final Clock clock;
  private final RunningCalls calls;
  private final ReleasingTasks tasks;

  public OverdueHolds(Clock clock, StackCache stacks, Returns returns) {
    this.clock = clock;
    calls = new RunningCalls(stacks, returns);
    tasks = new ReleasingTasks(stacks, returns);
  }

  void endPass() {
    calls.endPass();
    tasks.endPass();
  }

  boolean isOverdue(LimitReading limit, long since, long now) {
    return clock.age(since, now) >= limit.stats().leakNanos;
  }

  /** The holds of threads that a deadlock accounts for are in neither list. */
  Split split(LimitReading limit, WaitGraph graph, Verdicts verdicts) {
    List<Holder> holders = limit.holders();
    List<Holder> overdue =
        holders.stream().takeWhile(one -> isOverdue(limit, one.since(), graph.now())).toList();
    boolean wanted = limit.counts().exhausted() > 0 && isWanted(limit.stats(), graph);
    List<Holder> young =
        holders.stream()
            .skip(overdue.size())
            .takeWhile(one -> wanted && clock.age(one.since(), graph.now()) >= YOUNGEST)
            .toList();
    if (overdue.isEmpty() && young.isEmpty()) {
      return new Split(List.of(), List.of(), 0);
    }
    calls.lookAt(overdue, true, graph.now());
    calls.lookAt(young, false, graph.now());
    List<Holder> slow = new ArrayList<>();
    List<Holder> left = new ArrayList<>();
    Map<List<?>, Integer> perCall = new HashMap<>();
    for (int i = holders.size() - 1; i >= 0; i--) {
      Holder holder = holders.get(i);
      int newer =
          calls.hasLookedAt(holder.thread()) ? perCall.merge(call(holder), 1, Integer::sum) - 1 : 0;
      if (i < overdue.size() + young.size()) {
        Outlook outlook =
            verdicts.deadlocked.contains(holder.thread())
                ? Outlook.NOT_SEEN
                : calls.of(holder, i < overdue.size(), newer, limit, graph.now());
        if (outlook == Outlook.LEFT) {
          verdicts.markLeftBehind(holder);
        }
        if (i >= overdue.size()) {
          continue;
        }
        if (outlook == Outlook.RUNNING) {
          slow.add(holder);
        } else if (outlook.isLeft() && isWithPipeline(holder, graph)) {
          slow.add(holder.withoutThread());
        } else if (outlook.isLeft() && !isWithTask(holder, limit, slow, graph)) {
          left.add(holder);
        }
      }
    }
    Collections.reverse(left);
    return new Split(slow, left, Holder.permits(overdue) - Holder.permits(left));
  }

  /** Whether a pipeline is still at work with it, or is bound to give it back. */
  private static boolean isWithPipeline(Holder one, WaitGraph graph) {
    CallStack stack = one.stack();
    return one.state() == HoldState.IN_USE
        || (one.state() == HoldState.LENT
            && stack != null
            && one.isPipelines()
            && (Pipelines.borrowsForAScope(stack.frames()) || PipelineWait.of(one, graph) != null));
  }

  private static boolean isWanted(LockStats stats, WaitGraph graph) {
    return stats.refusals.length(graph.now()) > 0
        || graph.contended().stream().anyMatch(lock -> stats.equals(lock.stats()));
  }

  /** The same for the holds that one thread has taken by the same way through the application. */
  private static List<?> call(Holder holder) {
    CallStack stack = holder.state() == HoldState.IN_CALL ? null : holder.stack();
    return Arrays.asList(
        holder.thread(), Where.withoutReflection(Where.fromTaker(holder.place(), stack)));
  }

  /** Gives a permit to one of the tasks that may have been handed it, while any is left. */
  private boolean isWithTask(Holder one, LimitReading limit, List<Holder> slow, WaitGraph graph) {
    if (one.state().hasIdentity() || one.state() == HoldState.THREW) {
      return false;
    }
    ReleasingTasks.Unclaimed found = tasks.of(limit.stats(), one, graph);
    if (found == null) {
      return true;
    }
    ThreadState task = found.running.poll();
    if (task != null) {
      slow.add(one.handedTo(task));
    }
    return task != null || found.queued-- > 0;
  }
}
