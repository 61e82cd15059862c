package dev.holdup.record.limit;

/**
 * The permit gauges of one limit, or the sums of several.
 *
 * @param exhausted instances with no permit left
 * @param estimated whether a limit is an estimate, because the semaphore is older than the agent
 * @param holdersUnknown whether permits are out that were taken before the agent could see it
 */
public record PermitCounts(
    long limit,
    long available,
    long used,
    long exhausted,
    long excess,
    boolean estimated,
    boolean holdersUnknown) {

  public static final PermitCounts NONE = new PermitCounts(0, 0, 0, 0, 0, false, false);

  public PermitCounts plus(PermitCounts other) {
    return new PermitCounts(
        limit + other.limit,
        available + other.available,
        used + other.used,
        exhausted + other.exhausted,
        excess + other.excess,
        estimated || other.estimated,
        holdersUnknown || other.holdersUnknown);
  }
}
