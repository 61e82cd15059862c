package dev.holdup.base.model;

import static dev.holdup.base.model.InReport.Presence.OPTIONAL;
import static dev.holdup.base.model.InReport.Presence.UNLESS_EMPTY;

import java.util.List;

/**
 * Threads or tasks that queue, followed down to the threads that hold them all up. Nothing need be
 * faulty.
 *
 * <p>The components are the published fields of the report, and so are those of the nested records.
 *
 * @param waiters all the threads and tasks in it
 * @param seconds for how long the queue has stood, or callers have been refused
 * @param chain the queues in order: the holders of each link are the waiters of the next
 * @param branches the other queues that lead to the same root
 */
public record Stall(
    int waiters, double seconds, String message, List<Link> chain, List<Link> branches, Root root) {

  /**
   * One lock, pool or other resource in the chain, with the threads that wait for it.
   *
   * @param refused how many callers it has turned away in the last minute, if it still does
   * @param holders how many threads are known to be in the way
   * @param guessed whether the holders were inferred from their stacks and not recorded
   * @param groups the waiters whose stacks have been seen
   */
  public record Link(
      String lock,
      @InReport(name = "kind") OpenEnum<Kind> anyKind,
      int waiters,
      long refused,
      int holders,
      boolean guessed,
      String site,
      List<Group> groups) {
    /** For the agent's own stalls. Code that reads a report must use {@link #anyKind}. */
    public Kind kind() {
      return (Kind) anyKind;
    }
  }

  /**
   * The threads that wait for nothing that Holdup can follow.
   *
   * @param count zero if they are not known
   * @param state what the largest group is doing, in words
   * @param site that of the largest group, as is {@code stack}
   * @param traceId of the application's trace in which one of them took what it holds, or empty
   * @param groups those whose stacks have been seen, largest first
   */
  public record Root(
      int count,
      List<String> threads,
      String state,
      @InReport(OPTIONAL) String site,
      List<String> stack,
      @InReport(UNLESS_EMPTY) String traceId,
      List<Group> groups) {
    /** The state of threads of which only the acquire is known. */
    public static final String NOT_SEEN = "not seen";

    public Root(int count, List<String> threads, String state, String traceId, List<Group> groups) {
      this(
          count,
          threads,
          state,
          groups.isEmpty() ? "unknown" : groups.get(0).site(),
          groups.isEmpty() ? List.of() : groups.get(0).stack(),
          traceId,
          groups);
    }
  }

  /**
   * Threads that share one stack: how many they are, and the names of some.
   *
   * @param stack empty if none was taken
   * @param ageSeconds how long ago it was taken. Zero where it cannot have changed since
   */
  public record Group(
      int count,
      List<String> threads,
      String site,
      List<String> stack,
      @InReport(OPTIONAL) double ageSeconds) {
    public Group olderBy(double seconds) {
      return new Group(count, threads, site, stack, ageSeconds + seconds);
    }
  }
}
