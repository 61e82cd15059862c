package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.Stall;
import dev.holdup.base.model.TraceContext;
import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says where the threads at the end of each chain are. In a queue that keeps moving, the holder of
 * the moment often has no stack. So it remembers where the holders before were seen, for as long as
 * the same stall lasts and the same lines take the lock.
 */
final class Roots {
  private static final int LOOKED_AT = 16;

  /** A root that has not been seen for this long has first call on the pauses. */
  private static final long OVERDUE = 10 * Clock.SECONDS;

  private static final long FORGOTTEN = 120 * Clock.SECONDS;

  /** What a root's groups show. */
  enum Shown {
    /** Where its threads are. */
    SEEN,
    /** Where the holders before them were. */
    SEEN_BEFORE,
    /** Only where the holds were taken. */
    TAKEN,
    /** The likeliest line of a leak. */
    GUESSED
  }

  /**
   * The end of one chain.
   *
   * @param where of the largest group; null if nothing is known
   * @param mixed whether some of the threads are elsewhere
   * @param doing null unless a stack shows it
   * @param time when the largest group was seen
   */
  record Root(
      Shown basis,
      List<Stall.Group> groups,
      @Nullable Where where,
      boolean mixed,
      Activity.@Nullable Doing doing,
      long time) {}

  /** It has only text, so it keeps no stack and no thread. */
  private record Memory(Root root, long made, Set<String> takenAt) {}

  private final Findings findings;
  private final Map<List<LockStats>, Memory> memories = new HashMap<>();

  Roots(Findings findings) {
    this.findings = findings;
  }

  void look(List<Chain> chains, StallStacks stacks, long now) {
    memories.values().removeIf(memory -> now - memory.made > FORGOTTEN);
    List<Chain> running = chains.stream().filter(Roots::endsInThreads).toList();
    stacks.lookAtRoots(running.stream(), LOOKED_AT, Need.STALL);
    stacks.lookAtRoots(
        running.stream().filter(chain -> recall(chain, now - OVERDUE) == null),
        LOOKED_AT,
        Need.ROOT);
  }

  private static boolean endsInThreads(Chain chain) {
    return chain.end() == Chain.End.ROOT || chain.end() == Chain.End.CYCLE;
  }

  /**
   * Describes the end of a chain.
   *
   * @param began when the stall began. Nothing that was seen before that is used
   */
  Root of(Chain chain, StallStacks stacks, WaitGraph graph, long began) {
    long now = graph.now();
    Findings.Leak leak = findings.largestLeak(chain.last().queue().stats).orElse(null);
    if (chain.end() == Chain.End.LEAKED && leak != null) {
      Where where = leak.where();
      List<String> stack = where.stack().size() > 1 ? where.stack() : List.of();
      Stall.Group group = new Stall.Group((int) leak.permits(), List.of(), where.site(), stack, 0);
      return new Root(
          leak.guessed() ? Shown.GUESSED : Shown.TAKEN, List.of(group), where, false, null, now);
    }
    PipelineRoot pipelines = PipelineRoot.of(chain, graph);
    if (pipelines != null) {
      Root root = root(Shown.SEEN, stacks.groups(pipelines.calls()), pipelines.doing(), now);
      return new Root(
          root.basis, root.groups, root.where, root.mixed || pipelines.mixed(), root.doing, now);
    }
    Stream<StallStacks.Seen> threads =
        chain.root().stream().map(thread -> stacks.root(chain, thread)).filter(Objects::nonNull);
    List<StallStacks.Alike> seen =
        endsInThreads(chain) ? stacks.groups(threads.toList()) : List.of();
    if (!seen.isEmpty()) {
      StallStacks.Seen first = seen.get(0).threads().get(0);
      CallStack stack = Objects.requireNonNull(first.stack());
      Root root =
          root(Shown.SEEN, seen, Activity.doing(stack, first.thread(), graph.holders()), now);
      memories.put(key(chain), new Memory(root, now, takenAt(chain)));
      return root;
    }
    boolean moving = chain.end() == Chain.End.ROOT || chain.end() == Chain.End.UNKNOWN;
    Memory memory = moving ? recall(chain, began) : null;
    return memory != null
        ? aged(memory, now)
        : root(Shown.TAKEN, stacks.groups(holds(chain).map(stacks::taken).toList()), null, now);
  }

  private static Root root(
      Shown basis, List<StallStacks.Alike> groups, Activity.@Nullable Doing doing, long now) {
    StallStacks.Alike largest = groups.isEmpty() ? null : groups.get(0);
    return new Root(
        basis,
        groups.stream().map(group -> group.group(now)).toList(),
        largest == null ? null : largest.where(),
        largest != null && largest.mixed(),
        doing,
        largest == null ? now : largest.time());
  }

  private @Nullable Memory recall(Chain chain, long since) {
    Memory memory = memories.get(key(chain));
    return memory != null && memory.root.time >= since && memory.takenAt.containsAll(takenAt(chain))
        ? memory
        : null;
  }

  /** All futures share one name, so the lock before them tells one chain's from another's. */
  private static List<LockStats> key(Chain chain) {
    WaitQueue named =
        chain
            .queues()
            .filter(queue -> !queue.isFollowedOnly())
            .reduce((one, next) -> next)
            .orElseThrow();
    return List.of(named.stats, chain.last().queue().stats);
  }

  private static Root aged(Memory memory, long now) {
    Root root = memory.root;
    List<Stall.Group> groups =
        root.groups.stream().map(group -> group.olderBy((now - memory.made) / 1e9)).toList();
    return new Root(Shown.SEEN_BEFORE, groups, root.where, root.mixed, root.doing, root.time);
  }

  /** The root's own holds, or else those that were left behind. */
  static Stream<Holder> holds(Chain chain) {
    Blockers blockers = chain.last().blockers();
    return chain.root().isEmpty()
        ? blockers.abandoned.stream()
        : chain.root().stream().flatMap(thread -> Stream.ofNullable(blockers.holds.get(thread)));
  }

  /** The trace in which a thread of the root took what it holds, if it was traced. */
  static String traceId(Chain chain) {
    Stream<Holder> furtherUp =
        chain.links().stream()
            .flatMap(
                link ->
                    chain.root().stream()
                        .flatMap(thread -> Stream.ofNullable(link.blockers().holds.get(thread))));
    return Stream.concat(holds(chain), furtherUp)
        .flatMap(holder -> Stream.ofNullable(holder.trace()))
        .min(Comparator.comparing(trace -> !trace.sampled()))
        .map(TraceContext::traceId)
        .orElse("");
  }

  /** An executor's threads took nothing: their stacks show where they are. */
  private static Set<String> takenAt(Chain chain) {
    return holds(chain)
        .filter(holder -> holder.kind() != Kind.EXECUTOR)
        .flatMap(holder -> Stream.ofNullable(Where.own(holder.place(), holder.stack())))
        .map(Where::text)
        .collect(Collectors.toSet());
  }
}
