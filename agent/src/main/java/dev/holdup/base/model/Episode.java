package dev.holdup.base.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slow wait, or a slow hold that was in somebody's way: what becomes a span. It has already
 * passed the rate limits, and its parent, if it has one, is sampled.
 *
 * @param function the site as {@code Class.method}
 * @param parent the application's span on that thread at that time
 */
public record Episode(
    String lock,
    Kind kind,
    long startEpochNanos,
    long endEpochNanos,
    String thread,
    String function,
    List<String> stack,
    @Nullable TraceContext parent,
    Detail detail) {

  /** What sets a wait apart from a hold. */
  public sealed interface Detail {}

  /** A wait, and who was in its way, if that is known. */
  public record Wait(Outcome outcome, @Nullable Holder holder) implements Detail {}

  /** A hold, and how many threads waited or were refused during it. */
  public record Hold(int waiters) implements Detail {}

  /** The thread behind a wait: where it took the lock, and where it was while it held it. */
  public record Holder(
      String thread, String site, List<String> stack, @Nullable TraceContext trace) {}
}
