package dev.holdup.micrometer;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the metrics of whichever agent runs in this JVM at the time. */
final class Agent {
  private static final String BRIDGE = "java.lang.HoldupBridge1";

  private Agent() {}

  static boolean isRunning() {
    return bridge() != null;
  }

  /** From one fresh snapshot. Empty with no agent. */
  static List<Family> read() {
    Supplier<List<Map<String, Object>>> metrics = bridge();
    try {
      return metrics == null ? List.of() : metrics.get().stream().map(Family::fromMap).toList();
    } catch (RuntimeException e) {
      Log.failed("Holdup's metrics could not be read", e);
      return List.of();
    }
  }

  @SuppressWarnings("unchecked") // The bridge's version fixes its types.
  private static @Nullable Supplier<List<Map<String, Object>>> bridge() {
    try {
      return (Supplier<List<Map<String, Object>>>)
          ((AtomicReference<?>) Class.forName(BRIDGE).getField("METRICS").get(null)).get();
    } catch (ReflectiveOperationException noAgent) {
      return null;
    }
  }
}
