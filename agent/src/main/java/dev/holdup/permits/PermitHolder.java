package dev.holdup.permits;

import dev.holdup.state.Holder;
import java.util.List;

/**
 * Permits that are out.
 *
 * @param call how the call that took them stands
 * @param exact false if that call also took permits at another line, and returned some
 */
public record PermitHolder(Holder holder, CallState call, boolean exact) {
  /** Whether these very permits are known to be out, and not only so many of the limit's. */
  public boolean hasKnownLine(LimitReading limit) {
    return exact
        && (call == CallState.RUNNING
            || call.hasIdentity()
            || limit.pattern().reach() == ReturnPattern.Reach.IN_CALL);
  }

  /** How many permits these hold together. */
  public static long permits(List<PermitHolder> holders) {
    return holders.stream().mapToLong(one -> one.holder.count()).sum();
  }
}
