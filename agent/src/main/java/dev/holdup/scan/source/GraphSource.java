package dev.holdup.scan.source;

/** Knows one kind of waiter or holder, and adds those to each round's graph. */
public interface GraphSource {
  void addTo(GraphDraft graph);
}
