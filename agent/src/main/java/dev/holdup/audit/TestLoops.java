package dev.holdup.audit;

import dev.holdup.analysis.loops.BlockingLines;
import dev.holdup.base.model.FindingType;
import dev.holdup.scan.graph.LoopBlock;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.Places;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Charges the blocks of event loops to the tests that have asked for that. */
final class TestLoops {
  private final TestLinks links;
  private final Places places;
  private final Runnable inspection;

  /** The watchdog adds to a test's lines under this map's lock for that test. */
  private final Map<TestRun, BlockingLines> byTest = new ConcurrentHashMap<>();

  TestLoops(TestLinks links, Places places, Runnable inspection) {
    this.links = links;
    this.places = places;
    this.inspection = inspection;
  }

  void begin(TestRun test) {
    if (test.rules.eventLoops()) {
      // The blocks so far are not this test's.
      inspection.run();
      byTest.put(test, new BlockingLines(places));
    }
  }

  /** For the watchdog. A test's lines get no time, so that none is forgotten in a long test. */
  void take(WaitGraph graph) {
    for (LoopBlock block : graph.loopBlocks()) {
      TestRun test = links.testOf(block.thread().get());
      if (test != null) {
        byTest.computeIfPresent(
            test,
            (any, lines) -> {
              lines.add(List.of(block), 0);
              return lines;
            });
      }
    }
  }

  List<AssertionError> end(TestRun test) {
    if (test.rules.eventLoops()) {
      inspection.run();
    }
    return Stream.ofNullable(byTest.remove(test))
        .flatMap(lines -> lines.faulty().stream())
        .filter(line -> !TestVerdict.isExcused(test, FindingType.EVENT_LOOP_BLOCKED, line.group()))
        .map(Failures::of)
        .toList();
  }
}
