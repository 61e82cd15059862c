package dev.holdup.observe;

import dev.holdup.clock.Clock;
import dev.holdup.clock.RateLimit;
import dev.holdup.site.CallStack;
import dev.holdup.state.ThreadState;
import org.jspecify.annotations.Nullable;

/** Takes other threads' stacks, at a bounded rate: on Java 17 each one is a safepoint. */
public final class ThreadStacks {
  private final Clock clock;
  private final RateLimit routine = new RateLimit(10, 100);
  private final RateLimit evidence = new RateLimit(10, 200);

  public ThreadStacks(Clock clock) {
    this.clock = clock;
  }

  /** For a name, a listing or a span. */
  @Nullable CallStack of(@Nullable ThreadState thread) {
    return take(thread, routine);
  }

  boolean affordsOne() {
    return routine.take(clock.now());
  }

  /** For a finding, which busy locks must not starve. */
  public @Nullable CallStack asEvidence(@Nullable ThreadState thread) {
    return take(thread, evidence);
  }

  private @Nullable CallStack take(@Nullable ThreadState state, RateLimit budget) {
    Thread thread = state == null ? null : state.get();
    return thread != null && thread.isAlive() && budget.take(clock.now())
        ? CallStack.of(thread.getStackTrace())
        : null;
  }
}
