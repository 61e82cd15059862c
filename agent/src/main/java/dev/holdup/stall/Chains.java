package dev.holdup.stall;

import dev.holdup.model.Kind;
import dev.holdup.site.CallStack;
import dev.holdup.site.Where;
import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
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

/** Follows a line's holders, at each step the largest group of them that waits for one name. */
final class Chains {
  private static final int LONGEST = 12;

  /** So many holders of permits are checked for having moved on, and stand for the rest. */
  private static final int CHECKED = 8;

  private final Lines lines;
  private final Sights sights;

  Chains(Lines lines, Sights sights) {
    this.lines = lines;
    this.sights = sights;
  }

  Chain from(Line head) {
    List<Chain.Link> links = new ArrayList<>();
    Set<ThreadState> passed = new HashSet<>();
    Chain.Link link = new Chain.Link(head, head.waiters, head.blockers);
    while (true) {
      links.add(link);
      List<ThreadState> holders = List.copyOf(link.blockers().threads);
      if (holders.size() < link.blockers().abandoned.size() || haveMovedOn(link, holders)) {
        return new Chain(links, holders, Chain.End.LEFT_BEHIND);
      } else if (holders.isEmpty()) {
        return new Chain(links, holders, Chain.End.UNKNOWN);
      }
      List<ThreadState> group = largestGroup(holders);
      Lines.Step step = lines.of(group.get(0));
      if (step == null || links.size() == LONGEST) {
        return new Chain(links, group, Chain.End.ROOT);
      } else if (!passed.addAll(group)) {
        return new Chain(links, group, Chain.End.CYCLE);
      }
      Chain.Link next = link(step.line(), group);
      if (links.stream().anyMatch(one -> isSame(one, next))) {
        return new Chain(links, group, Chain.End.CYCLE);
      }
      link = next;
    }
  }

  private static boolean isSame(Chain.Link one, Chain.Link other) {
    return one.line().equals(other.line())
        && one.blockers().threads.equals(other.blockers().threads);
  }

  /** Those that wait for nothing known are one group, which loses a tie. */
  private List<ThreadState> largestGroup(List<ThreadState> holders) {
    Map<Optional<Line>, List<ThreadState>> groups = new LinkedHashMap<>();
    for (ThreadState thread : holders) {
      Optional<Line> line = Optional.ofNullable(lines.of(thread)).map(Lines.Step::line);
      groups.computeIfAbsent(line, any -> new ArrayList<>()).add(thread);
    }
    return groups.entrySet().stream()
        .max(
            Comparator.comparingInt(
                one -> 2 * one.getValue().size() + (one.getKey().isEmpty() ? 0 : 1)))
        .orElseThrow()
        .getValue();
  }

  private Chain.Link link(Line line, List<ThreadState> group) {
    List<Lines.Step> steps = group.stream().map(lines::of).map(Objects::requireNonNull).toList();
    Blockers blockers = new Blockers();
    steps.stream().map(Lines.Step::blockers).distinct().forEach(blockers::add);
    return new Chain.Link(line, steps.stream().map(Lines.Step::waiter).toList(), blockers);
  }

  /** A permit can outlive its call, and what its thread does afterwards holds nobody up. */
  private boolean haveMovedOn(Chain.Link link, List<ThreadState> holders) {
    Kind kind = link.line().stats.kind;
    if (kind != Kind.SEMAPHORE && kind != Kind.POOL) {
      return false;
    }
    List<ThreadState> checked = holders.stream().limit(CHECKED).toList();
    sights.lookAtHolders(
        checked.stream().flatMap(thread -> Stream.ofNullable(link.blockers().holds.get(thread))));
    long moved = checked.stream().filter(thread -> hasMovedOn(link, thread)).count();
    return 2 * moved > checked.size();
  }

  private boolean hasMovedOn(Chain.Link link, ThreadState thread) {
    Holder holder = link.blockers().holds.get(thread);
    CallStack now = sights.of(thread);
    StackTraceElement site = holder == null ? null : Where.site(holder.place(), holder.stack());
    if (holder == null || now == null || site == null || !sights.isWithin(holder)) {
      return false;
    }
    CallStack acquire = holder.stack();
    if (acquire != null && acquire.sharedCallerOfWait(now) != null) {
      return false;
    }
    Lines.Step step = lines.of(thread);
    boolean asksAgain = step != null && step.line().equals(link.line());
    List<StackTraceElement> inSite =
        Arrays.stream(now.frames()).filter(frame -> CallStack.isSameMethod(frame, site)).toList();
    return asksAgain
        ? inSite.stream().allMatch(frame -> frame.getLineNumber() == site.getLineNumber())
        : inSite.isEmpty() && now.isWhole();
  }
}
