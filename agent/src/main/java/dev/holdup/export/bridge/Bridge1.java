package dev.holdup.export.bridge;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Version 1 of the bridge. The build renames it to {@code java.lang.HoldupBridge1}, where every
 * class loader finds it and where it stays for the life of the JVM. So its fields never change.
 * What the maps hold is agreed only between the agent and the libraries of one release.
 *
 * <p>Both references are null while no agent runs.
 */
public final class Bridge1 {
  /** Reads all metrics from one fresh snapshot. {@link Families} describes the maps. */
  public static final AtomicReference<@Nullable Supplier<List<Map<String, Object>>>> METRICS =
      new AtomicReference<>();

  /**
   * Begins a test on the current thread. Asking the result, on the same thread, ends the test and
   * gives its failures. The map has the components of {@code Terms}, with {@code grace} as text.
   */
  public static final AtomicReference<
          @Nullable Function<Map<String, Object>, Supplier<List<AssertionError>>>>
      TESTS = new AtomicReference<>();

  private Bridge1() {}
}
