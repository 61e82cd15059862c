package dev.holdup.snapshot;

import dev.holdup.observe.Backlog;
import dev.holdup.observe.Waiter;
import dev.holdup.permits.PermitCounts;
import dev.holdup.state.Holder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one name's instances stand now. */
final class Gauges {
  final List<Holder> holders = new ArrayList<>();
  final List<Waiter> waiters = new ArrayList<>();

  Backlog backlog = Backlog.NONE;

  /** Null if no instance is a limit. */
  @Nullable PermitCounts permits;
}
