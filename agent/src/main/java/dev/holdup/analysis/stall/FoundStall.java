package dev.holdup.analysis.stall;

import dev.holdup.base.model.Incident;
import dev.holdup.base.model.Stall;
import dev.holdup.state.stats.LockStats;
import java.util.List;

/**
 * A stall, with what only an incident needs to know of it.
 *
 * @param queues those of the chain in order, and then its branches; without the futures and joins
 *     between them
 * @param links how many of them are the chain's
 * @param root where the root is, as {@code Class.method}
 * @param rootSeen false if that is only where its holds were taken, and its threads are elsewhere
 * @param shown the cause, if the chain alone shows it
 * @param heldUp for how long it is known to have held callers up; zero if it does not
 */
public record FoundStall(
    Stall stall,
    List<Queue> queues,
    int links,
    String root,
    boolean rootSeen,
    Incident.Cause shown,
    long heldUp) {
  /**
   * One name's queue.
   *
   * @param oldest how long its oldest waiter has waited
   */
  public record Queue(LockStats stats, int waiters, long oldest) {}

  public List<Queue> chain() {
    return queues.subList(0, links);
  }

  /** The lock or limit that the root holds. */
  public LockStats lock() {
    return queues.get(links - 1).stats;
  }
}
