package dev.holdup.model;

import java.util.List;

/**
 * Threads or tasks that queue, followed down to the threads that hold them all up. Nothing need be
 * faulty.
 *
 * @param waiters all the threads and tasks in it
 * @param seconds for how long the queue has stood, or callers have been refused
 * @param chain those in the way of each link wait at the next
 * @param branches the other queues that lead to the same root
 */
public record Stall(
    int waiters, double seconds, String message, List<Link> chain, List<Link> branches, Root root) {

  /**
   * One name that is waited for.
   *
   * @param refused how many callers it has turned away in the last minute, if it still does
   * @param holders how many threads are known to be in the way
   * @param guessed whether only their stacks suggest that they are
   * @param groups the waiters whose stacks have been seen
   */
  public record Link(
      String lock,
      Kind kind,
      int waiters,
      long refused,
      int holders,
      boolean guessed,
      String site,
      List<Group> groups) {}

  /**
   * The threads that wait for nothing that Holdup can follow.
   *
   * @param count zero if they are not known
   * @param state what the largest group is doing, in words
   * @param groups those whose stacks have been seen, largest first
   */
  public record Root(int count, List<String> threads, String state, List<Group> groups) {
    public String site() {
      return groups.isEmpty() ? "unknown" : groups.get(0).site();
    }

    public List<String> stack() {
      return groups.isEmpty() ? List.of() : groups.get(0).stack();
    }
  }

  /**
   * So many threads with one stack, and the names of some.
   *
   * @param stack empty if none was taken
   * @param ageSeconds how long ago it was taken. Zero where it cannot have changed since
   */
  public record Group(
      int count, List<String> threads, String site, List<String> stack, double ageSeconds) {
    public Group olderBy(double seconds) {
      return new Group(count, threads, site, stack, ageSeconds + seconds);
    }
  }
}
