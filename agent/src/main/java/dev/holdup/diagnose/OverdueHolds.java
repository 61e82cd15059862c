package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.diagnose.RunningCalls.Outlook;
import dev.holdup.follow.Followed;
import dev.holdup.observe.Scan;
import dev.holdup.observe.WholeStacks;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitHolder;
import dev.holdup.site.CallStack;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Splits a limit's holds that are older than {@code leak} into slow work, which a running call is
 * going to end, and leaks, which nothing is known to end.
 */
final class OverdueHolds {
  /**
   * One limit's overdue holds.
   *
   * @param slow each with the thread that is going to end it
   * @param left those that no running call is going to end, oldest first
   * @param excused the permits of all overdue holds other than those that are left
   */
  record Split(List<Holder> slow, List<PermitHolder> left, long excused) {}

  private final Clock clock;
  private final RunningCalls calls;
  private final ReleasingTasks tasks;

  OverdueHolds(Clock clock, WholeStacks stacks, Returns returns) {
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
  Split split(LimitReading limit, Set<ThreadState> deadlocked, Scan scan, Followed followed) {
    List<PermitHolder> holders = limit.holders();
    List<PermitHolder> overdue =
        holders.stream()
            .takeWhile(one -> isOverdue(limit, one.holder().since(), scan.now()))
            .toList();
    if (overdue.isEmpty()) {
      return new Split(List.of(), List.of(), 0);
    }
    calls.lookAt(overdue, scan.now());
    List<Holder> slow = new ArrayList<>();
    List<PermitHolder> left = new ArrayList<>();
    Map<List<?>, Integer> perCall = new HashMap<>();
    for (int i = holders.size() - 1; i >= 0; i--) {
      PermitHolder one = holders.get(i);
      Holder holder = one.holder();
      int newer =
          calls.hasLookedAt(holder.thread()) ? perCall.merge(call(one), 1, Integer::sum) - 1 : 0;
      if (i < overdue.size()) {
        Outlook outlook =
            deadlocked.contains(holder.thread())
                ? Outlook.NOT_SEEN
                : calls.of(one, newer, limit, scan.now());
        if (outlook == Outlook.RUNNING) {
          slow.add(holder);
        } else if (outlook == Outlook.LEFT && !isWithTask(one, limit, slow, scan, followed)) {
          left.add(one);
        }
      }
    }
    Collections.reverse(left);
    return new Split(slow, left, PermitHolder.permits(overdue) - PermitHolder.permits(left));
  }

  /** The same for the holds that one thread has taken by the same way through the application. */
  private static List<?> call(PermitHolder one) {
    Holder holder = one.holder();
    CallStack stack = one.call() == CallState.RUNNING ? null : holder.stack();
    return Arrays.asList(
        holder.thread(), Where.withoutReflection(Where.fromSite(holder.place(), stack)));
  }

  /** Gives a permit to one of the tasks that may have been handed it, while any is left. */
  private boolean isWithTask(
      PermitHolder one, LimitReading limit, List<Holder> slow, Scan scan, Followed followed) {
    if (one.call().hasIdentity() || one.call() == CallState.THREW) {
      return false;
    }
    ReleasingTasks.Tasks found = tasks.of(limit.stats(), one.holder(), scan, followed);
    if (found == null) {
      return true;
    }
    ThreadState task = found.running.poll();
    if (task != null) {
      slow.add(one.holder().handedTo(task));
    }
    return task != null || found.queued-- > 0;
  }
}
