package dev.holdup.analysis.stall;

import dev.holdup.analysis.findings.Findings;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Kind;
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

  /** A chain, and the other lines that lead to its root. */
  private record Tree(Chain chain, Set<WaitQueue> branches) {
    Stream<WaitQueue> lines() {
      return Stream.concat(chain.lines(), branches.stream());
    }
  }

  private final Findings findings;
  private final Roots roots;
  private final Clock clock;
  private final WaitGraph graph;
  private final WaitQueues lines;
  private final StallStacks sights;

  Stalls(
      WaitGraph graph,
      WaitQueues lines,
      StallStacks sights,
      Roots roots,
      Findings findings,
      Clock clock) {
    this.graph = graph;
    this.lines = lines;
    this.sights = sights;
    this.roots = roots;
    this.findings = findings;
    this.clock = clock;
  }

  List<Stall> find() {
    List<Tree> trees = trees();
    roots.look(trees.stream().map(Tree::chain).toList(), sights, graph.now());
    sights.lookAtWaiters(
        trees.stream()
            .flatMap(tree -> tree.chain.links().stream())
            .flatMap(link -> link.through().stream().limit(WAITERS_LOOKED_AT)));
    return trees.stream().filter(tree -> !waitsForClients(tree.chain)).map(this::stall).toList();
  }

  /** A server's acceptors take turns at their socket, and are all idle meanwhile. */
  private boolean waitsForClients(Chain chain) {
    CallStack root =
        chain.links().size() == 1 && chain.root().size() == 1
            ? sights.of(chain.root().get(0))
            : null;
    return root != null
        && !chain.last().line().stats.kind.hasPermits()
        && Activity.of(root) == Activity.ACCEPT;
  }

  private List<Tree> trees() {
    Chains walker = new Chains(lines, sights, findings);
    List<Chain> chains =
        lines.all().stream()
            .filter(line -> stood(line) >= SHORTEST)
            .sorted(Comparator.comparingInt(line -> -line.size()))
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
      if (!told.contains(chain.links().get(0).line())) {
        Object root = chain.root().isEmpty() ? chain.last().line() : Set.copyOf(chain.root());
        Tree tree = byRoot.computeIfAbsent(root, any -> new Tree(chain, new LinkedHashSet<>()));
        chain.lines().filter(line -> !isFollowedOnly(line)).forEach(tree.branches::add);
        tree.chain.lines().forEach(tree.branches::remove);
        chain.lines().forEach(told::add);
      }
    }
    return byRoot.values().stream()
        .sorted(Comparator.comparingInt(tree -> -waiters(tree)))
        .limit(MOST)
        .toList();
  }

  /** Such a wait is idle unless others wait for its thread. */
  private static boolean isFollowedOnly(WaitQueue line) {
    return line.stats.kind == Kind.FUTURE || line.stats.kind == Kind.THREAD;
  }

  /** For how long threads or tasks have been queueing at it, or callers refused. */
  private long stood(WaitQueue line) {
    if (isFollowedOnly(line)
        || (!line.stats.isOutsideTheJdk() && line.blockers.threads.isEmpty())) {
      return 0;
    }
    long queued = line.size() == 0 ? 0 : Math.max(age(line.since), line.stats.lately.queueing());
    return Math.max(queued, refusing(line));
  }

  /** A lock that is tried and passed over is working as meant, unless one hold goes on and on. */
  private long refusing(WaitQueue line) {
    long spell = line.stats.refusals.length(graph.now());
    if (line.stats.kind.hasPermits()) {
      return spell;
    }
    long since =
        Stream.concat(line.blockers.holds.values().stream(), line.blockers.abandoned.stream())
            .mapToLong(Holder::since)
            .min()
            .orElse(graph.now());
    return Math.min(spell, age(since));
  }

  private long age(long since) {
    return since >= graph.now() ? 0 : clock.age(since, graph.now());
  }

  private static int waiters(Tree tree) {
    long followed =
        tree.chain.links().stream()
            .filter(link -> isFollowedOnly(link.line()))
            .mapToLong(link -> link.through().size())
            .sum();
    long queued =
        tree.lines()
            .distinct()
            .filter(line -> !isFollowedOnly(line))
            .mapToLong(WaitQueue::size)
            .sum();
    return (int) Math.min(Integer.MAX_VALUE, followed + queued);
  }

  private Stall stall(Tree tree) {
    Chain chain = tree.chain;
    List<Stall.Link> links = chain.links().stream().map(this::link).toList();
    long stood = tree.lines().mapToLong(this::stood).max().orElse(0);
    Roots.Root root = roots.of(chain, sights, graph, graph.now() - stood);
    StallText text = new StallText(chain, root, clock, graph.now());
    List<String> threads =
        chain.root().isEmpty()
            ? Roots.holds(chain).map(Holder::threadName).toList()
            : chain.root().stream().map(ThreadState::name).toList();
    return new Stall(
        waiters(tree),
        stood / 1e9,
        text.message(links.get(0)),
        links,
        tree.branches.stream()
            .limit(MOST_BRANCHES)
            .map(line -> link(new Chain.Link(line, line.waiters, line.blockers)))
            .toList(),
        new Stall.Root(
            threads.size(),
            threads.stream().limit(MOST_NAMES).toList(),
            text.state(),
            root.groups()));
  }

  private Stall.Link link(Chain.Link link) {
    WaitQueue line = link.line();
    List<StallStacks.Alike> groups =
        sights.groups(link.through().stream().map(sights::seen).toList());
    return new Stall.Link(
        line.stats.name,
        line.stats.kind,
        isFollowedOnly(line) ? link.through().size() : line.size(),
        line.stats.refusals.length(graph.now()) > 0 ? line.stats.lately.refused() : 0,
        link.blockers().threads.size(),
        link.blockers().guessed,
        (groups.isEmpty() ? Where.UNKNOWN : groups.get(0).where()).site(),
        groups.stream().map(group -> group.group(graph.now())).toList());
  }
}
