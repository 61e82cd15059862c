package dev.holdup.diagnose;

import dev.holdup.clock.Clock;
import dev.holdup.diagnose.RunningCalls.Outlook;
import dev.holdup.follow.Followed;
import dev.holdup.library.Pipelines;
import dev.holdup.observe.Scan;
import dev.holdup.observe.WholeStacks;
import dev.holdup.permits.CallState;
import dev.holdup.permits.LimitReading;
import dev.holdup.permits.PermitHolder;
import dev.holdup.site.CallStack;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Splits a limit's holds that are older than {@code leak} into slow work, which a running call is
 * going to end, and leaks, which nothing is known to end. Where callers are held up it judges
 * younger holds in the same way, so that a stall agrees with the finding that follows.
 */
final class OverdueHolds {
  /**
   * One limit's overdue holds.
   *
   * @param slow each with the thread that is going to end it, or with none if a pipeline is
   * @param left those that no running call is going to end, oldest first
   * @param excused the permits of all overdue holds other than those that are left
   */
  record Split(List<Holder> slow, List<PermitHolder> left, long excused) {}

  private static final long YOUNGEST = Clock.SECONDS;

  /** The holds that their threads have left behind, as of the last pass. */
  final LeftBehind leftBehind = new LeftBehind();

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
    boolean wanted = limit.counts().exhausted() > 0 && isWanted(limit.stats(), scan);
    List<PermitHolder> young =
        holders.stream()
            .skip(overdue.size())
            .takeWhile(one -> wanted && clock.age(one.holder().since(), scan.now()) >= YOUNGEST)
            .toList();
    if (overdue.isEmpty() && young.isEmpty()) {
      return new Split(List.of(), List.of(), 0);
    }
    calls.lookAt(overdue, true, scan.now());
    calls.lookAt(young, false, scan.now());
    List<Holder> slow = new ArrayList<>();
    List<PermitHolder> left = new ArrayList<>();
    Map<List<?>, Integer> perCall = new HashMap<>();
    for (int i = holders.size() - 1; i >= 0; i--) {
      PermitHolder one = holders.get(i);
      Holder holder = one.holder();
      int newer =
          calls.hasLookedAt(holder.thread()) ? perCall.merge(call(one), 1, Integer::sum) - 1 : 0;
      if (i < overdue.size() + young.size()) {
        Outlook outlook =
            deadlocked.contains(holder.thread())
                ? Outlook.NOT_SEEN
                : calls.of(one, i < overdue.size(), newer, limit, scan.now());
        if (outlook == Outlook.LEFT) {
          leftBehind.add(holder);
        }
        if (i >= overdue.size()) {
          continue;
        }
        if (outlook == Outlook.RUNNING) {
          slow.add(holder);
        } else if (outlook.isLeft() && isWithPipeline(one)) {
          slow.add(holder.withoutThread());
        } else if (outlook.isLeft() && !isWithTask(one, limit, slow, scan, followed)) {
          left.add(one);
        }
      }
    }
    Collections.reverse(left);
    return new Split(slow, left, PermitHolder.permits(overdue) - PermitHolder.permits(left));
  }

  /** Whether a pipeline is still at work with it, or is bound to give it back. */
  private static boolean isWithPipeline(PermitHolder one) {
    CallStack stack = one.holder().stack();
    return one.call() == CallState.IN_USE
        || (one.call() == CallState.LENT
            && stack != null
            && one.holder().isPipelines()
            && Pipelines.borrowsForAScope(stack.frames()));
  }

  private static boolean isWanted(LockStats stats, Scan scan) {
    return stats.refusals.length(scan.now()) > 0
        || scan.contended().stream().anyMatch(lock -> stats.equals(lock.stats()));
  }

  /** The same for the holds that one thread has taken by the same way through the application. */
  private static List<?> call(PermitHolder one) {
    Holder holder = one.holder();
    CallStack stack = one.call() == CallState.RUNNING ? null : holder.stack();
    return Arrays.asList(
        holder.thread(), Where.withoutReflection(Where.fromTaker(holder.place(), stack)));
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
