package dev.holdup.scan.graph;

/**
 * The tasks that an executor has queued, and that are due.
 *
 * @param since when the oldest was first seen
 * @param waited their ages together, in nanoseconds
 */
public record Backlog(long tasks, long since, double waited) {
  public static final Backlog NONE = new Backlog(0, Long.MAX_VALUE, 0);

  public Backlog plus(Backlog other) {
    return new Backlog(tasks + other.tasks, Math.min(since, other.since), waited + other.waited);
  }
}
