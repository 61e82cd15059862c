package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.Application;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Divergence;
import dev.holdup.state.site.Place;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a queue's holders to what they wait for in turn. Each step takes the largest group of
 * them that waits for one name.
 */
final class Chains {
  private static final int LONGEST = 12;

  /** So many holders are checked for having moved on, and stand for the rest. */
  private static final int CHECKED = 8;

  private final WaitQueues queues;
  private final StallStacks stacks;
  private final Findings findings;

  Chains(WaitQueues queues, StallStacks stacks, Findings findings) {
    this.findings = findings;
    this.queues = queues;
    this.stacks = stacks;
  }

  Chain from(WaitQueue head) {
    List<Chain.Hop> links = new ArrayList<>();
    Set<ThreadState> passed = new HashSet<>();
    Chain.Hop link = new Chain.Hop(head, head.waiters, head.blockers);
    while (true) {
      links.add(link);
      List<ThreadState> holders = List.copyOf(link.blockers().threads);
      int left = link.blockers().abandoned.size();
      long leaked = findings.overdue(link.queue().stats);
      if (leaked > 0 && 2 * leaked >= holders.size() + left) {
        return new Chain(links, List.of(), Chain.End.LEAKED);
      } else if (left > 0 && left >= holders.size()) {
        return new Chain(links, List.of(), leftOrHandedOn(link));
      } else if (haveHandedOn(link, holders) || haveMovedOn(link, holders)) {
        return new Chain(links, holders, leftOrHandedOn(link));
      } else if (holders.isEmpty()) {
        return new Chain(links, holders, Chain.End.UNKNOWN);
      }
      List<ThreadState> group = largestGroup(holders);
      WaitQueues.Step step = queues.of(group.get(0));
      if (step == null || links.size() == LONGEST) {
        return new Chain(links, group, Chain.End.ROOT);
      } else if (!passed.addAll(group)) {
        return new Chain(links, group, Chain.End.CYCLE);
      }
      Chain.Hop next = link(step.queue(), group);
      if (links.stream().anyMatch(one -> isSame(one, next))) {
        return new Chain(links, group, Chain.End.CYCLE);
      }
      link = next;
    }
  }

  private static Chain.End leftOrHandedOn(Chain.Hop link) {
    List<Holder> left = link.blockers().abandoned;
    if (2 * left.stream().filter(Holder::isPipelines).count() > left.size()) {
      return Chain.End.PIPELINES;
    } else if (2 * left.stream().filter(one -> one.state() == HoldState.IN_USE).count()
        > left.size()) {
      return Chain.End.REQUESTS;
    }
    return link.queue().handsOn ? Chain.End.HANDED_ON : Chain.End.LEFT_BEHIND;
  }

  private static boolean isSame(Chain.Hop one, Chain.Hop other) {
    return one.queue().equals(other.queue())
        && one.blockers().threads.equals(other.blockers().threads);
  }

  /** Those that wait for nothing known are one group, which loses a tie. */
  private List<ThreadState> largestGroup(List<ThreadState> holders) {
    Map<Optional<WaitQueue>, List<ThreadState>> groups = new LinkedHashMap<>();
    for (ThreadState thread : holders) {
      Optional<WaitQueue> queue =
          Optional.ofNullable(queues.of(thread)).map(WaitQueues.Step::queue);
      groups.computeIfAbsent(queue, any -> new ArrayList<>()).add(thread);
    }
    return groups.entrySet().stream()
        .max(
            Comparator.comparingInt(
                one -> 2 * one.getValue().size() + (one.getKey().isEmpty() ? 0 : 1)))
        .orElseThrow()
        .getValue();
  }

  private Chain.Hop link(WaitQueue queue, List<ThreadState> group) {
    List<WaitQueues.Step> steps =
        group.stream().map(queues::of).map(Objects::requireNonNull).toList();
    Blockers blockers = new Blockers();
    steps.stream().map(WaitQueues.Step::blockers).distinct().forEach(blockers::add);
    return new Chain.Hop(queue, steps.stream().map(WaitQueues.Step::waiter).toList(), blockers);
  }

  /**
   * A thread that takes a permit for each task and asks for the next is not waiting for itself. So
   * where permits may change hands, a waiting taker is followed only if its stack shows that it has
   * gone on inside the method that took the permit.
   */
  private boolean haveHandedOn(Chain.Hop link, List<ThreadState> holders) {
    WaitQueue queue = link.queue();
    List<ThreadState> checked =
        queue.mayHandOn ? holders.stream().limit(CHECKED).toList() : List.of();
    Map<ThreadState, Waiter> doubted = new LinkedHashMap<>();
    for (ThreadState thread : checked) {
      WaitQueues.Step step = queues.of(thread);
      if (step != null && (queue.handsOn || step.queue().equals(queue))) {
        doubted.put(thread, step.waiter());
      }
    }
    stacks.lookAtWaiters(doubted.values().stream());
    doubted
        .values()
        .removeIf(
            waiter ->
                hasGoneOn(link.blockers().holds.get(waiter.thread()), stacks.seen(waiter).stack()));
    return 2 * doubted.size() > checked.size();
  }

  /** Whether the stack is further on in a method that led to the acquire. */
  private static boolean hasGoneOn(@Nullable Holder holder, @Nullable CallStack now) {
    return holder != null
        && now != null
        && holder.divergences(now).stream().anyMatch(Divergence::hasGoneOn);
  }

  /** A lock can outlive its call, and what its thread does afterwards holds nobody up. */
  private boolean haveMovedOn(Chain.Hop link, List<ThreadState> holders) {
    List<Holder> checked =
        holders.stream()
            .limit(CHECKED)
            .flatMap(thread -> Stream.ofNullable(link.blockers().holds.get(thread)))
            .filter(holder -> !holder.kind().hasPermits() && holder.kind() != Kind.MONITOR)
            .toList();
    stacks.lookAtHolders(checked.stream());
    return 2 * checked.stream().filter(this::hasMovedOn).count() > checked.size();
  }

  /** With no stack of the acquire, any of the application's methods may have been its caller. */
  private boolean hasMovedOn(Holder holder) {
    CallStack now = stacks.within(holder);
    Place place = holder.place();
    StackTraceElement own = Where.own(place, holder.stack());
    return now != null
        && place != null
        && own != null
        && (now.isWhole()
            || (now.hasAllOfTheApplication() && Application.contains(own.getClassName())))
        && Arrays.stream(now.frames())
            .noneMatch(frame -> place.isIn(frame) || CallStack.isSameMethod(frame, own))
        && (holder.stack() != null ? !hasGoneOn(holder, now) : !now.hasAnyOfTheApplication());
  }
}
