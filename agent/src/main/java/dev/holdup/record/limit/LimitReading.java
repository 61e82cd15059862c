package dev.holdup.record.limit;

import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.HoldState;
import dev.holdup.state.threads.Holder;
import java.util.List;

/**
 * One limit at one moment.
 *
 * @param judged false if it may as well be a signal, which gets no findings
 * @param leastUsed the fewest permits in use since the last reading
 * @param returned how many permits have ever come back
 * @param lastHandOn when a permit last outlived the call that took it
 * @param takers the acquires that have handed permits on since none was out
 */
public record LimitReading(
    Limit limit,
    LockStats stats,
    PermitCounts counts,
    boolean judged,
    ReturnPattern.Reading pattern,
    long leastUsed,
    long returned,
    long lastHandOn,
    List<Holder> holders,
    List<StackTotal> takers,
    List<Surplus> surpluses) {

  /** For a limit that has been collected, whose permits nobody can miss any more. */
  public LimitReading surplusesOnly() {
    return new LimitReading(
        limit,
        stats,
        counts,
        judged,
        pattern,
        0,
        returned,
        lastHandOn,
        List.of(),
        List.of(),
        surpluses);
  }

  /** Whether these very permits are known to be out, and not only so many of the limit's. */
  public boolean knowsLineOf(Holder holder) {
    return holder.exact()
        && (holder.state() == HoldState.IN_CALL
            || holder.state().hasIdentity()
            || pattern.reach() == ReturnPattern.Reach.IN_CALL);
  }

  /** Whether a detector could find anything in it. */
  public boolean isEventful() {
    return counts.used() > 0 || !holders.isEmpty() || !surpluses.isEmpty();
  }
}
