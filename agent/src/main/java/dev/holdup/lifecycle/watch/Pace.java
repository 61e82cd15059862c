package dev.holdup.lifecycle.watch;

/**
 * Keeps one kind of round to a share of the time, by the rest that it earns. More threads then mean
 * rarer rounds, and not more work.
 */
final class Pace {
  /** However cheap the rounds, they fill no more than a fifth of the time. */
  private static final int LEAST_REST = 4;

  private final int restPerCost;
  private final long allowance;
  private long previous;

  /**
   * Sets the share.
   *
   * @param restPerCost 50 keeps the work to 2% of the time
   * @param allowance how much of each round's cost earns only the least rest
   */
  Pace(int restPerCost, long allowance) {
    this.restPerCost = restPerCost;
    this.allowance = allowance;
  }

  /**
   * How long to rest after a round of this cost. It takes two dear rounds in a row to count: a
   * single one has loaded classes, or met a new crowd of threads, and says nothing of the next.
   */
  long restAfter(long cost) {
    long usual = Math.min(cost, previous);
    previous = cost;
    return Math.max(LEAST_REST * usual, restPerCost * (usual - allowance));
  }
}
