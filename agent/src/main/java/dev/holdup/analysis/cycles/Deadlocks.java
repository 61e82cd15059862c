package dev.holdup.analysis.cycles;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Findings;
import dev.holdup.analysis.findings.Returns;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.budget.Need;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Kind;
import dev.holdup.scan.graph.Certainty;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.graph.Waiter;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.Call;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Where;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds threads that wait for each other. A scan is not atomic, so a cycle must be seen twice. */
public final class Deadlocks implements Detector {
  private static final long CONFIRM_AFTER = 100 * Clock.MILLIS;

  /**
   * No timeout is known to end a cycle that is only likely or guessed, so it need not last long.
   */
  private static final long GUESS_AFTER = 5 * Clock.SECONDS;

  private static final long HANGS_AFTER = 5 * Clock.SECONDS;
  private static final int MOST_LISTED = 32;

  /** A cycle starts at the same wait each time, so that its finding stays one. */
  private static final Comparator<WaitEdge> FIRST =
      Comparator.comparing((WaitEdge one) -> !Objects.requireNonNull(one.stats()).isOutsideTheJdk())
          .thenComparing(one -> !Kind.RECORDED.contains(Objects.requireNonNull(one.stats()).kind))
          .thenComparing(Deadlocks::site)
          .thenComparingLong(one -> one.waiter().thread().id());

  /** Deadlocks that start at one place for one lock are one fault, however many there are. */
  private record Start(LockStats stats, String site) {}

  /** The first of them, and their number. */
  private record SameStart(
      List<WaitEdge> cycle,
      int threads,
      boolean certain,
      Certainty certainty,
      long since,
      int count) {
    SameStart and(SameStart other) {
      return new SameStart(cycle, threads, certain, certainty, since, count + other.count);
    }
  }

  private final Places places;
  private final StackCache stacks;
  private final WaitingHolders returns;
  private final LooseCycles<Start> loose = new LooseCycles<>();

  /** When each knot was first seen, by its fingerprint. */
  private Map<Long, Long> firstSeen = new HashMap<>();

  /** See {@link WaitEdges#firstCalls}. In a test, the first call is often the only one. */
  private final boolean firstCalls;

  /** Those of the last pass, each for itself. */
  private final List<SameStart> latest = new ArrayList<>();

  public Deadlocks(Places places, StackCache stacks, Returns returns, boolean firstCalls) {
    this.firstCalls = firstCalls;
    this.places = places;
    this.stacks = stacks;
    this.returns = new WaitingHolders(stacks, returns);
  }

  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {

    List<Fault> faults = verdicts.standing;
    Map<Long, Long> before = firstSeen;
    firstSeen = new HashMap<>();
    latest.clear();
    long now = graph.now();
    if (!graph.quiet()) {
      WaitEdges firm = new WaitEdges(graph, returns, true, firstCalls);
      cycles(firm, before, now, verdicts)
          .forEach((start, same) -> describe(start.stats, same).ifPresent(faults::add));
      if (firm.isAnyLeftOut()) {
        cycles(new WaitEdges(graph, returns, false, firstCalls), before, now, verdicts)
            .forEach((start, same) -> noteLoose(start, same, now));
      }
    }
    faults.addAll(loose.standing(now));
  }

  private void noteLoose(Start start, SameStart same, long now) {
    long leak = start.stats.leakNanos;
    long patience =
        same.certainty == Certainty.GUESSED || same.certainty == Certainty.LIKELY
            ? Math.min(leak, GUESS_AFTER)
            : leak;
    if (loose.seen(start, same.since, now, patience)) {
      describe(start.stats, same).ifPresent(fault -> loose.describe(start, fault));
    }
  }

  /** Those that have been seen twice, and have no thread that is involved in another. */
  private Map<Start, SameStart> cycles(
      WaitEdges edges, Map<Long, Long> before, long now, Verdicts verdicts) {
    Set<ThreadState> involved = verdicts.deadlocked;
    Function<List<ThreadState>, List<WaitEdge>> waits =
        threads -> threads.stream().map(edges.waits::get).toList();
    Map<Start, SameStart> found = new LinkedHashMap<>();
    for (CycleSearch.Knot<ThreadState> knot : edges.search.knots()) {
      if (knot.threads().stream().anyMatch(involved::contains)) {
        continue;
      }
      List<WaitEdge> all = waits.apply(knot.threads());
      long id = all.stream().mapToLong(Deadlocks::fingerprint).sum();
      long since = before.getOrDefault(id, now);
      firstSeen.put(id, since);
      involved.addAll(knot.threads());
      if (now - since >= Clock.SECONDS) {
        verdicts.stuck.addAll(knot.threads());
      }
      List<WaitEdge> cycle = new ArrayList<>(waits.apply(knot.cycle()));
      WaitEdge first = cycle.stream().filter(one -> one.stats() != null).min(FIRST).orElse(null);
      if (first != null && now - since >= CONFIRM_AFTER && found.size() < Findings.MOST) {
        Collections.rotate(cycle, -cycle.indexOf(first));
        Certainty certainty =
            all.stream().map(WaitEdge::certainty).reduce(Certainty.FIRM, Certainty::weakest);
        boolean certain = certainty == Certainty.FIRM && all.stream().allMatch(WaitEdge::certain);
        SameStart one = new SameStart(cycle, all.size(), certain, certainty, since, 1);
        found.merge(
            new Start(Objects.requireNonNull(first.stats()), site(first)), one, SameStart::and);
        latest.add(one);
      }
    }
    return found;
  }

  /** Of the wait itself, so that a thread that has gone on and waits again makes another knot. */
  private static long fingerprint(WaitEdge one) {
    Waiter waiter = one.waiter();
    return waiter.since() * (2 * waiter.thread().id() + 1);
  }

  private static String site(WaitEdge one) {
    return Where.text(Where.site(one.waiter().place(), one.waiter().stack()));
  }

  /** Whether a cycle is waiting to be seen a second time. */
  public boolean isUnsure(long now) {
    return firstSeen.values().stream().anyMatch(since -> now - since < CONFIRM_AFTER);
  }

  /**
   * The cycles that hang a test: the confirmed ones, and those with no timeout that have lasted.
   */
  public List<Cycle> hanging(WaitGraph graph) {
    inspect(graph, new Verdicts());
    return latest.stream()
        .filter(
            one ->
                one.certain
                    || (graph.now() - one.since >= HANGS_AFTER
                        && one.cycle.stream().noneMatch(wait -> wait.waiter().timed())))
        .flatMap(
            one ->
                describe(Objects.requireNonNull(one.cycle.get(0).stats()), one)
                    .map(fault -> cycle(fault, one.cycle))
                    .stream())
        .toList();
  }

  private Cycle cycle(Fault fault, List<WaitEdge> waits) {
    return new Cycle(
        fault.type(),
        fault.message().apply(1),
        waits.stream().limit(MOST_LISTED).map(this::step).toList(),
        waits.stream().flatMap(one -> Stream.ofNullable(one.waiter().thread().get())).toList());
  }

  private Cycle.Step step(WaitEdge one) {
    Waiter waiter = one.waiter();
    return new Cycle.Step(
        one.stats(),
        DeadlockText.lock(one),
        new Call(waiter.thread().name(), waiter.place(), stacks.of(waiter), null));
  }

  private Optional<Fault> describe(LockStats stats, SameStart same) {
    List<WaitEdge> listed = same.cycle.subList(0, Math.min(same.cycle.size(), MOST_LISTED));
    List<Waiter> waiters = listed.stream().map(WaitEdge::waiter).toList();
    if (!waiters.stream().allMatch(stacks::stillWaits)) {
      return Optional.empty();
    }
    stacks.takeOf(waiters.stream(), Need.EVIDENCE);
    List<Where> calls =
        waiters.stream().map(one -> Where.of(places, one.place(), stacks.of(one))).toList();
    // A followed wait has nothing but its stack to show its line.
    if (calls.get(0).equals(Where.UNKNOWN) && listed.get(0).resource().isFollowed()) {
      return Optional.empty();
    }
    DeadlockText text = new DeadlockText(listed);
    String message = text.message(same.threads, same.certainty);
    return Optional.of(
        new Fault(
            FindingType.DEADLOCK,
            stats,
            same.certain ? Confidence.CONFIRMED : Confidence.SUSPECTED,
            Fault.SiteProof.KNOWN_LINE,
            same.count,
            calls.get(0),
            new Finding.Evidence(
                waiters.stream().map(one -> one.thread().name()).toList(),
                listed.stream().map(DeadlockText::lock).toList(),
                text.links(),
                calls.stream().map(Where::stack).toList(),
                List.of(),
                List.of(),
                0),
            null,
            count -> count == 1 ? message : message + " There are " + count + " such deadlocks."));
  }
}
