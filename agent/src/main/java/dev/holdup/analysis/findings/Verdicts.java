package dev.holdup.analysis.findings;

import dev.holdup.base.model.FindingType;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.threads.Holder;
import dev.holdup.state.threads.ThreadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the detectors have concluded from one graph. Each reads what the earlier ones found, and the
 * stalls read it too, so that one fault is told once and the same way everywhere.
 */
public final class Verdicts {

  /** Faults that are true now. Their findings end when they are no longer listed. */
  public final List<Fault> standing = new ArrayList<>();

  /** Faults that have happened since the last round. Their findings stay for an hour. */
  public final List<Fault> happened = new ArrayList<>();

  /** So many of the surplus permits that were reported for each name have turned out unproven. */
  public final Map<LockStats, Long> withdrawn = new HashMap<>();

  /** The locks whose past faults of each type still have their effect, however old they are. */
  public final Map<FindingType, Set<LockStats>> lasting = new HashMap<>();

  /** The threads that are in a cycle, whose holds are then neither leaks nor long holds. */
  public final Set<ThreadState> deadlocked = new HashSet<>();

  /** Those of them whose cycle has stood for a second, and so is more than a passing look. */
  public final Set<ThreadState> stuck = new HashSet<>();

  /** The overdue holds of limits that a running call is going to end. */
  public final List<Holder> slowWork = new ArrayList<>();

  private final Set<Holder.Id> leftBehind = new HashSet<>();

  public void markLasting(FindingType type, LockStats stats) {
    lasting.computeIfAbsent(type, any -> new HashSet<>()).add(stats);
  }

  public void markLeftBehind(Holder holder) {
    leftBehind.add(holder.id());
  }

  /** Whether no call on its own thread is going to return this permit. */
  public boolean isLeftBehind(Holder holder) {
    return leftBehind.contains(holder.id());
  }
}
