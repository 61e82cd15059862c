package dev.holdup.generated;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import programs.generated.Load;
import programs.generated.Shelf;

/**
 * What a seed stands for. Even seeds are correct programs and odd ones faulty; of each kind, every
 * fifth is already running when the agent attaches.
 *
 * @param flows one for each path that acquires
 * @param guiltyPath the index of the path that has the fault, if there is one
 * @param times how often the fault strikes
 */
record Choices(
    long seed,
    Gate gate,
    Take take,
    Weights weights,
    boolean fair,
    int limit,
    List<Flow> flows,
    Load load,
    Fault fault,
    int guiltyPath,
    int times) {

  static Choices of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    // Faults, and the flows of correct programs, take turns, so that a small set has them all.
    Fault fault = seed % 2 == 0 ? Fault.NONE : inTurn(seed, Fault.PLANTED);
    boolean needsRefusals = fault == Fault.RELEASED_AFTER_REFUSAL;
    Flow first =
        fault == Fault.NONE
            ? inTurn(seed, List.of(Flow.values()))
            : pick(random, Flow.values(), flow -> flow.allows(fault));
    Style style = Style.draw(random, first, needsRefusals);

    List<Flow> flows = new ArrayList<>(List.of(first));
    boolean alike = random.nextBoolean();
    for (int more = random.nextInt(3); more > 0; more--) {
      Predicate<Flow> fits =
          flow -> style.suits(flow) && !(needsRefusals && flow.heldWhileWaiting() > 0);
      flows.add(alike ? first : pick(random, Flow.values(), fits));
    }
    int guiltyPath = random.nextInt(flows.size());
    Collections.swap(flows, 0, guiltyPath);

    int times = fault == Fault.NONE ? 0 : random.nextBoolean() ? 1 : random.nextInt(2, 5);
    Load load = drawLoad(random, flows.size(), needsRefusals);
    // The limit leaves room for one more call after every leak, while each thread holds all it can.
    int held = flows.stream().mapToInt(Flow::heldWhileWaiting).max().orElseThrow();
    int lost = fault.leaks() ? times * (first == Flow.RECURSIVE ? 3 : 1) : 0;
    int least = (held * load.threads() + lost + 1) * style.weights().most;
    // A semaphore that one call can empty may pass for a gate or a join, which have no findings.
    int spare = needsRefusals ? 1 : random.nextInt(fault == Fault.NONE ? 0 : 1, 8);
    return new Choices(
        seed,
        style.gate(),
        style.take(),
        style.weights(),
        random.nextBoolean(),
        least + spare,
        List.copyOf(flows),
        load,
        fault,
        guiltyPath,
        times);
  }

  /** The threads together start 125 calls a second at most. A crowded load gets refusals. */
  private static Load drawLoad(SplittableRandom random, int paths, boolean crowded) {
    int threads = crowded ? 4 : random.nextInt(1, 5);
    Predicate<Load.Mix> reachesEveryPath = one -> one != Load.Mix.APART || threads >= paths;
    Load.Mix mix = crowded ? Load.Mix.EVEN : pick(random, Load.Mix.values(), reachesEveryPath);
    boolean busy = crowded || random.nextBoolean();
    int hold = List.of(4, 15, 40, 100).get(random.nextInt(4));
    int pace = threads * random.nextInt(10, 40);
    if (busy) {
      hold = Math.max(hold, 25 * threads);
      pace = hold / 3;
    }
    boolean rests = !crowded && random.nextInt(4) == 0;
    Shelf.Order order = pick(random, Shelf.Order.values(), any -> true);
    return new Load(threads, mix, hold, pace, rests, order, random.nextBoolean() ? 0 : 15);
  }

  private static <T> T inTurn(long seed, List<T> values) {
    return values.get(Math.floorMod(seed / 2, values.size()));
  }

  private static <T> T pick(SplittableRandom random, T[] values, Predicate<T> fits) {
    List<T> fitting = Stream.of(values).filter(fits).toList();
    return fitting.get(random.nextInt(fitting.size()));
  }

  boolean faulty() {
    return fault != Fault.NONE;
  }

  boolean attached() {
    return seed / 2 % 5 == 4;
  }

  String describe() {
    String planted = faulty() ? "%s x%s in path %s".formatted(fault, times, guiltyPath) : "correct";
    return "%s, %s %s %s %s, limit %s%s, %s%s"
        .formatted(
            planted,
            flows,
            gate,
            take,
            weights,
            limit,
            fair ? " fair" : "",
            load,
            attached() ? ", attached" : "");
  }

  /** The choices that all of a program's paths share. */
  private record Style(Gate gate, Take take, Weights weights) {
    static Style draw(SplittableRandom random, Flow flow, boolean needsRefusals) {
      while (true) {
        // A refusal gives no lease that could be closed.
        Gate gate = pick(random, Gate.values(), one -> !needsRefusals || one != Gate.LEASE);
        Take take = pick(random, Take.values(), one -> !needsRefusals || one.prompt());
        boolean single = gate == Gate.BULKHEAD || random.nextBoolean();
        Weights weights = pick(random, Weights.values(), one -> single == (one == Weights.ONE));
        Style style = new Style(gate, take, weights);
        if (style.suits(flow)) {
          return style;
        }
      }
    }

    boolean suits(Flow flow) {
      return flow.allows(gate, take, weights);
    }
  }
}
