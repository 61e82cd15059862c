package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Stall;
import dev.holdup.scan.graph.Activity;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.CallStack;
import dev.holdup.state.site.Where;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The stalls of one graph: the queues that have stood for a second, each followed to its root. */
final class Stalls {
  private static final long SHORTEST = Clock.SECONDS;

  private static final int MOST = 10;
  private static final int MOST_HEADS = 32;
  private static final int MOST_BRANCHES = 8;
  private static final int WAITERS_LOOKED_AT = 8;
  private static final int MOST_NAMES = 32;

  /** A chain, and the other queues that lead to its root. */
  private record Tree(Chain chain, Set<WaitQueue> branches) {
    Stream<WaitQueue> queues() {
      return Stream.concat(chain.queues(), branches.stream());
    }
  }

  private final Findings findings;
  private final Verdicts verdicts;
  private final HeldUpCallers callers;
  private final Roots roots;
  private final Clock clock;
  private final WaitGraph graph;
  private final WaitQueues queues;
  private final StallStacks stacks;

  Stalls(
      WaitGraph graph,
      WaitQueues queues,
      StallStacks stacks,
      Roots roots,
      Findings findings,
      Verdicts verdicts,
      HeldUpCallers callers,
      Clock clock) {
    this.verdicts = verdicts;
    this.callers = callers;
    this.graph = graph;
    this.queues = queues;
    this.stacks = stacks;
    this.roots = roots;
    this.findings = findings;
    this.clock = clock;
  }

  /**
   * Describes the stalls, most waiters first.
   *
   * @param all false for only those that hold callers up, which spares the stacks of the others
   */
  List<FoundStall> find(boolean all) {
    List<Tree> trees =
        trees().stream().filter(tree -> all || heldUp(tree) > 0).limit(MOST).toList();
    roots.look(trees.stream().map(Tree::chain).toList(), stacks, graph.now());
    stacks.lookAtWaiters(
        trees.stream()
            .flatMap(tree -> tree.chain.links().stream())
            .flatMap(link -> link.through().stream().limit(WAITERS_LOOKED_AT)));
    return trees.stream().filter(tree -> !waitsForClients(tree.chain)).map(this::stall).toList();
  }

  /** A server's acceptors take turns at their socket, and are all idle meanwhile. */
  private boolean waitsForClients(Chain chain) {
    CallStack root =
        chain.links().size() == 1 && chain.root().size() == 1
            ? stacks.of(chain.root().get(0))
            : null;
    return root != null
        && !chain.last().queue().stats.kind.hasPermits()
        && Activity.of(root) == Activity.ACCEPT;
  }

  private List<Tree> trees() {
    Chains walker = new Chains(queues, stacks, findings);
    List<Chain> chains =
        queues.all().stream()
            .filter(queue -> stood(queue) >= SHORTEST)
            .sorted(Comparator.comparingInt(queue -> -queue.size()))
            .limit(MOST_HEADS)
            .map(walker::from)
            // A longer chain may have a shorter one as its tail.
            .sorted(
                Comparator.comparingInt(
                    chain -> chain.end() == Chain.End.CYCLE ? 0 : -chain.links().size()))
            .toList();
    Map<Object, Tree> byRoot = new LinkedHashMap<>();
    Set<WaitQueue> told = new HashSet<>();
    for (Chain chain : chains) {
      if (!told.contains(chain.links().get(0).queue())) {
        Object root = chain.root().isEmpty() ? chain.last().queue() : Set.copyOf(chain.root());
        Tree tree = byRoot.computeIfAbsent(root, any -> new Tree(chain, new LinkedHashSet<>()));
        chain.queues().filter(queue -> !queue.isFollowedOnly()).forEach(tree.branches::add);
        tree.chain.queues().forEach(tree.branches::remove);
        chain.queues().forEach(told::add);
      }
    }
    return byRoot.values().stream()
        .sorted(Comparator.comparingInt(tree -> -waiters(tree)))
        .toList();
  }

  /**
   * For how long it is known to have held callers up. A deadlock or a leak is nobody's design,
   * however few are stuck in it.
   */
  private long heldUp(Tree tree) {
    Chain chain = tree.chain;
    long known =
        callers.heldUp(tree.queues().distinct().filter(queue -> !queue.isFollowedOnly()).toList());
    // Where each wait is short, the waiters of the moment say nothing of how long it has gone on.
    return hasFinding(chain) || known > 0 ? Math.max(known, SHORTEST) : 0;
  }

  private boolean hasFinding(Chain chain) {
    return chain.end() == Chain.End.LEAKED || isDeadlocked(chain);
  }

  private boolean isDeadlocked(Chain chain) {
    return chain.root().stream().anyMatch(verdicts.stuck::contains);
  }

  private FoundStall.Basis basis(Chain chain, Roots.Root root) {
    boolean seen = root.where() != null && (root.doing() != null || chain.root().isEmpty());
    return hasFinding(chain)
        ? FoundStall.Basis.FINDING
        : seen ? FoundStall.Basis.SEEN : FoundStall.Basis.UNSEEN;
  }

  private long stood(Tree tree) {
    return tree.queues().mapToLong(this::stood).max().orElse(0);
  }

  /** For how long threads or tasks have been queueing at it, or callers refused. */
  private long stood(WaitQueue queue) {
    if (queue.isFollowedOnly()
        || (!queue.stats.isOutsideTheJdk() && queue.blockers.threads.isEmpty())) {
      return 0;
    }
    long queued =
        queue.size() == 0 && !queue.blockedLoops
            ? 0
            : Math.max(age(queue.since), queue.stats.lately.queueing());
    return Math.max(queued, refusing(queue));
  }

  /**
   * For how long it has refused callers. A failed {@code tryLock} is routine, so for a lock only
   * the time within one hold counts.
   */
  private long refusing(WaitQueue queue) {
    long spell = queue.stats.refusals.length(graph.now());
    if (queue.stats.kind.hasPermits()) {
      return spell;
    }
    long since = queue.holds().mapToLong(Holder::since).min().orElse(graph.now());
    return Math.min(spell, age(since));
  }

  private long age(long since) {
    return since >= graph.now() ? 0 : clock.age(since, graph.now());
  }

  private static int waiters(Tree tree) {
    long followed =
        tree.chain.links().stream()
            .filter(link -> link.queue().isFollowedOnly())
            .mapToLong(link -> link.through().size())
            .sum();
    long queued =
        tree.queues()
            .distinct()
            .filter(queue -> !queue.isFollowedOnly())
            .mapToLong(WaitQueue::size)
            .sum();
    return (int) Math.min(Integer.MAX_VALUE, followed + queued);
  }

  private FoundStall stall(Tree tree) {
    Chain chain = tree.chain;
    List<Stall.Link> links = chain.links().stream().map(this::link).toList();
    long stood = stood(tree);
    Roots.Root root = roots.of(chain, stacks, graph, graph.now() - stood);
    StallText text = new StallText(chain, root, clock, graph.now());
    List<String> threads =
        chain.root().isEmpty()
            ? Roots.holds(chain).map(Holder::threadName).toList()
            : chain.root().stream().map(ThreadState::name).toList();
    Stall stall =
        new Stall(
            waiters(tree),
            stood / 1e9,
            text.message(links.get(0)),
            links,
            tree.branches.stream()
                .limit(MOST_BRANCHES)
                .map(queue -> link(new Chain.Hop(queue, queue.waiters, queue.blockers)))
                .toList(),
            new Stall.Root(
                threads.size(),
                threads.stream().limit(MOST_NAMES).toList(),
                text.state(),
                Roots.traceId(chain),
                root.groups()));
    List<FoundStall.Queue> own =
        tree.queues()
            .distinct()
            .filter(queue -> !queue.isFollowedOnly())
            .map(queue -> new FoundStall.Queue(queue.stats, queue.size(), age(queue.since)))
            .toList();
    return new FoundStall(
        stall,
        own,
        (int) chain.queues().distinct().filter(queue -> !queue.isFollowedOnly()).count(),
        Objects.requireNonNullElse(root.where(), Where.UNKNOWN).function(),
        basis(chain, root),
        shownCause(chain),
        heldUp(tree));
  }

  /**
   * Holds that were left behind are lost if their threads alone could end them, or if none was ever
   * returned by other code.
   */
  private Incident.Cause shownCause(Chain chain) {
    WaitQueue last = chain.last().queue();
    boolean lost =
        chain.end() == Chain.End.LEAKED
            || (chain.end() == Chain.End.LEFT_BEHIND
                && (last.holds().allMatch(Holder::isOwned)
                    || (last.stats.lately.load.usual() != null)));
    PipelineRoot pipelines = PipelineRoot.of(chain, graph);
    boolean cycle =
        isDeadlocked(chain) || chain.isClosed() || (pipelines != null && pipelines.closed());
    if (lost || cycle) {
      return lost ? Incident.Cause.LOST_PERMITS : Incident.Cause.DEADLOCK;
    }
    return last.blockedLoops ? Incident.Cause.SLOWER_HOLDS : Incident.Cause.UNKNOWN;
  }

  private Stall.Link link(Chain.Hop link) {
    WaitQueue queue = link.queue();
    List<StallStacks.Alike> groups =
        stacks.groups(link.through().stream().map(stacks::seen).toList());
    return new Stall.Link(
        queue.stats.name,
        queue.stats.kind,
        queue.isFollowedOnly() ? link.through().size() : queue.size(),
        queue.stats.refusals.length(graph.now()) > 0 ? queue.stats.lately.refused() : 0,
        link.blockers().threads.size(),
        link.blockers().guessed,
        (groups.isEmpty() ? Where.UNKNOWN : groups.get(0).where()).site(),
        groups.stream().map(group -> group.group(graph.now())).toList());
  }
}
