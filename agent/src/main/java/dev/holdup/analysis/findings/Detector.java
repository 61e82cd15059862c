package dev.holdup.analysis.findings;

import dev.holdup.analysis.Diagnosis;
import dev.holdup.record.events.Event;
import dev.holdup.scan.graph.WaitGraph;

/** Finds one kind of fault. {@link Diagnosis} has the list, and runs each once a round. */
public interface Detector {
  /** Hears of an event from the hooks, before the round's graph. */
  default void take(Event event, Verdicts verdicts) {}

  void inspect(WaitGraph graph, Verdicts verdicts);
}
