package dev.holdup.diagnose;

import dev.holdup.graph.WaitGraph;
import dev.holdup.record.Event;

/** Finds one kind of fault. {@link Diagnosis} has the list, and runs each once a round. */
interface Detector {
  /** Hears of an event from the hooks, before the round's graph. */
  default void take(Event event, Verdicts verdicts) {}

  void inspect(WaitGraph graph, Verdicts verdicts);
}
