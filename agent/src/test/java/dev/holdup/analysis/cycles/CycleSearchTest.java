package dev.holdup.analysis.cycles;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CycleSearchTest {
  private final CycleSearch<String> graph = new CycleSearch<>();

  private void waitsForLock(String waiter, String... holders) {
    graph.waits(waiter, graph.resource(List.of(holders), false));
  }

  private List<Set<String>> knots() {
    return graph.knots().stream().map(knot -> Set.copyOf(knot.threads())).toList();
  }

  @Test
  void aCycleComesOutInOrderWithoutThoseBehindIt() {
    waitsForLock("behind", "a");
    waitsForLock("further behind", "behind");
    waitsForLock("a", "b");
    waitsForLock("c", "a");
    waitsForLock("b", "c");

    assertThat(graph.knots())
        .containsExactly(new CycleSearch.Knot<>(List.of("a", "b", "c"), List.of("a", "b", "c")));
  }

  @Test
  void aChainThatEndsInARunningThreadIsNone() {
    waitsForLock("a", "b");
    waitsForLock("b", "running");

    assertThat(knots()).isEmpty();
  }

  @Test
  void oneRunningHolderOfAPermitFreesAll() {
    CycleSearch.Node<String> permits = graph.resource(List.of("a", "b", "running"), true);
    graph.waits("a", permits);
    graph.waits("b", permits);

    assertThat(knots()).isEmpty();
  }

  @Test
  void oneStuckReaderIsEnoughToStopAWriter() {
    waitsForLock("writer", "running", "reader");
    waitsForLock("reader", "writer");
    graph.waits("self", graph.resource(List.of("self"), true));

    assertThat(knots()).containsExactly(Set.of("writer", "reader"), Set.of("self"));
  }

  @Test
  void aHundredThousandThreadsInOneRingAndAsManyOnOneSemaphoreAreTwoKnots() {
    int count = 100_000;
    List<String> holders = IntStream.range(0, count).mapToObj(i -> "holder-" + i).toList();
    CycleSearch.Node<String> permits = graph.resource(holders, true);
    for (int i = 0; i < count; i++) {
      graph.waits(holders.get(i), permits);
      waitsForLock("ring-" + i, "ring-" + (i + 1) % count);
    }

    assertThat(graph.knots()).extracting(knot -> knot.cycle().size()).containsExactly(count, count);
  }

  @Test
  void randomGraphsAgreeWithTheDefinition() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      CycleSearch<Integer> tried = new CycleSearch<>();
      List<Resource> resources = Stream.generate(() -> Resource.any(random)).limit(5).toList();
      List<CycleSearch.Node<Integer>> nodes =
          resources.stream().map(one -> tried.resource(one.holders, one.anyWillDo)).toList();
      Map<Integer, Resource> waits = new HashMap<>();
      for (int thread = 0; thread < Resource.THREADS - 1; thread++) {
        int wanted = random.nextInt(resources.size());
        waits.put(thread, resources.get(wanted));
        tried.waits(thread, nodes.get(wanted));
      }

      List<CycleSearch.Knot<Integer>> knots = tried.knots();

      assertThat(knots.stream().map(knot -> Set.copyOf(knot.threads())))
          .as("seed %d", seed)
          .containsExactlyInAnyOrderElementsOf(knotsByDefinition(waits));
      for (CycleSearch.Knot<Integer> knot : knots) {
        List<Integer> cycle = knot.cycle();
        for (int i = 0; i < cycle.size(); i++) {
          assertThat(waits.get(cycle.get(i)).holders).contains(cycle.get((i + 1) % cycle.size()));
        }
      }
    }
  }

  private record Resource(List<Integer> holders, boolean anyWillDo) {
    static final int THREADS = 8;

    static Resource any(Random random) {
      return new Resource(
          random.ints(1 + random.nextInt(3), 0, THREADS).boxed().toList(), random.nextBoolean());
    }
  }

  private static Set<Set<Integer>> knotsByDefinition(Map<Integer, Resource> waits) {
    Set<Integer> stuck = new HashSet<>(waits.keySet());
    for (int round = 0; round < Resource.THREADS; round++) {
      stuck.removeIf(
          thread ->
              waits.get(thread).anyWillDo
                  ? !stuck.containsAll(waits.get(thread).holders)
                  : Collections.disjoint(stuck, waits.get(thread).holders));
    }
    Map<Integer, Set<Integer>> reach = new HashMap<>();
    for (int thread : stuck) {
      Set<Integer> reached = new HashSet<>(waits.get(thread).holders);
      for (int round = 0; round < Resource.THREADS; round++) {
        reached.retainAll(stuck);
        List.copyOf(reached).forEach(other -> reached.addAll(waits.get(other).holders));
      }
      reached.retainAll(stuck);
      reach.put(thread, reached);
    }
    return stuck.stream()
        .filter(thread -> reach.get(thread).contains(thread))
        .map(
            thread ->
                reach.get(thread).stream()
                    .filter(other -> reach.get(other).contains(thread))
                    .collect(Collectors.toSet()))
        .collect(Collectors.toSet());
  }
}
