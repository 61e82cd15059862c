package dev.holdup.analysis.stall;

import dev.holdup.scan.graph.Waiter;
import dev.holdup.state.threads.ThreadState;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The way from one queue of waiters to its root.
 *
 * @param root the threads at the end, all of them in the way of the last link
 */
record Chain(List<Hop> links, List<ThreadState> root, End end) {

  /**
   * One queue on the way.
   *
   * @param through those of its waiters that are in the way of the link before
   */
  record Hop(WaitQueue queue, List<Waiter> through, Blockers blockers) {}

  /** Why the chain goes no further. */
  enum End {
    /** The threads run, or wait for something that has no owner. */
    ROOT,
    /** They wait for a link further up. */
    CYCLE,
    /** A finding says that most of the permits have leaked. */
    LEAKED,
    /** The threads that took the permits have left the code that did, or have ended. */
    LEFT_BEHIND,
    /** The threads that took the permits have given them to other code to release. */
    HANDED_ON,
    /** Reactive pipelines have the permits, and wait for what no stack shows. */
    PIPELINES,
    /** Asynchronous requests that are under way have the permits. */
    REQUESTS,
    UNKNOWN
  }

  Hop last() {
    return links.get(links.size() - 1);
  }

  /** Whether it is a cycle in which every holder waits, so that only a timeout can end it. */
  boolean isClosed() {
    return end == End.CYCLE
        && IntStream.range(0, links.size())
            .allMatch(
                i ->
                    links.get(i).blockers.threads.size()
                        == (i + 1 < links.size() ? links.get(i + 1).through.size() : root.size()));
  }

  Stream<WaitQueue> queues() {
    return links.stream().map(Hop::queue);
  }
}
