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
  /** How many permits these hold together. */
  public static long permits(List<PermitHolder> holders) {
    return holders.stream().mapToLong(one -> one.holder.count()).sum();
  }
}
