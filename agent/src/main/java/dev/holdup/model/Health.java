package dev.holdup.model;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** The agent's counts about itself. Any thread may add to them, also from a hook. */
public final class Health {
  /** What is counted. The groups become metrics, and the constants their labels. */
  public enum Count {
    CLASSES_REWRITTEN,
    CLASSES_SKIPPED,
    METHODS_SKIPPED,
    ERRORS_RECORDER,
    ERRORS_TRANSFORMER,
    ERRORS_WATCHDOG,
    ERRORS_EXPORTER,
    SPANS_DROPPED_RATE,
    SPANS_DROPPED_QUEUE,
    SPANS_DROPPED_EXPORT,
    NAMES_FOLDED,
    PAUSES,
    PAUSE_NANOS,
    CPU_NANOS,
    UNTRACKED_SITES,
    UNTRACKED_SEMAPHORES,
    UNTRACKED_THREADS,
    UNTRACKED_HOLDS,
    UNTRACKED_EVENTS,
    UNTRACKED_FINDINGS
  }

  /** The counts at one moment, every one present. */
  public record Reading(String version, Map<Count, Long> counts) {}

  private static final Count[] COUNTS = Count.values();

  private final String version;
  private final AtomicLongArray counts = new AtomicLongArray(COUNTS.length);

  public Health(String version) {
    this.version = version;
  }

  public void add(Count count, long amount) {
    counts.addAndGet(count.ordinal(), amount);
  }

  public Reading read() {
    Map<Count, Long> values = new EnumMap<>(Count.class);
    for (Count count : COUNTS) {
      values.put(count, counts.get(count.ordinal()));
    }
    return new Reading(version, values);
  }
}
