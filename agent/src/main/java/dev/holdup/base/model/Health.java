package dev.holdup.base.model;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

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
    UNTRACKED_NAMES,
    UNTRACKED_LOCKS,
    UNTRACKED_CANDIDATES,
    UNTRACKED_SEMAPHORES,
    UNTRACKED_POOLS,
    UNTRACKED_THREADS,
    UNTRACKED_HOLDS,
    UNTRACKED_STACKS,
    UNTRACKED_EVENTS,
    UNTRACKED_FINDINGS
  }

  /**
   * The counts at one moment, every one present.
   *
   * @param skipped the first classes and methods that run unchanged, each as {@code NAME: REASON}
   */
  public record Reading(String version, Map<Count, Long> counts, List<String> skipped) {}

  private static final int MOST_SKIPPED = 100;

  /** So that a flood of generated classes leaves room for the others. */
  private static final int MOST_SKIPPED_FOR_A_REASON = 25;

  private static final Count[] COUNTS = Count.values();

  private final String version;
  private final AtomicLongArray counts = new AtomicLongArray(COUNTS.length);

  private final AtomicReferenceArray<@Nullable String> skipped =
      new AtomicReferenceArray<>(MOST_SKIPPED);

  public Health(String version) {
    this.version = version;
  }

  public void add(Count count, long amount) {
    counts.addAndGet(count.ordinal(), amount);
  }

  /**
   * Counts a class or a method that runs unchanged, and notes which and why while there is room.
   */
  public void skipped(Count count, String name, String reason) {
    add(count, 1);
    String ending = ": " + UserText.cut(reason);
    String line = UserText.cut(name) + ending;
    int alike = 0;
    for (int i = 0; i < MOST_SKIPPED && alike < MOST_SKIPPED_FOR_A_REASON; i++) {
      String known = skipped.compareAndSet(i, null, line) ? null : skipped.get(i);
      if (known == null || known.equals(line)) {
        return;
      }
      alike += known.endsWith(ending) ? 1 : 0;
    }
  }

  public Reading read() {
    Map<Count, Long> values = new EnumMap<>(Count.class);
    for (Count count : COUNTS) {
      values.put(count, counts.get(count.ordinal()));
    }
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < MOST_SKIPPED; i++) {
      String line = skipped.get(i);
      if (line != null) {
        lines.add(line);
      }
    }
    return new Reading(version, values, List.copyOf(lines));
  }
}
