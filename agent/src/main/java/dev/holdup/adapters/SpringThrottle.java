package dev.holdup.adapters;

import static dev.holdup.adapters.Probe.Role.BORROW;
import static dev.holdup.adapters.Probe.Role.CREATE;
import static dev.holdup.adapters.Probe.Role.QUEUE;
import static dev.holdup.adapters.Probe.Role.RETURN;

import dev.holdup.model.Outcome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spring's concurrency throttle, in {@code SimpleAsyncTaskExecutor} and {@code @ConcurrencyLimit}.
 */
final class SpringThrottle extends PoolAdapter {
  private static final String THROTTLE = "org.springframework.util.ConcurrencyThrottleSupport";

  private final Member limit = new Member("concurrencyLimit");
  private final Member count = new Member("concurrencyCount");

  private final Member guarded = new Member("identifier");
  private final SpringExecutors executors = new SpringExecutors();

  SpringThrottle() {
    super(
        "Spring's concurrency throttle",
        List.of(THROTTLE),
        CREATE.in(THROTTLE, "<init>"),
        BORROW.in(THROTTLE, "beforeAccess"),
        QUEUE.in(THROTTLE).before("wait(", "await"),
        RETURN.in(THROTTLE, "afterAccess"));
  }

  /** The method or the class that {@code @ConcurrencyLimit} is on, or an executor's name. */
  @Override
  public @Nullable String name(Object throttle) {
    return guarded.orNothing(throttle) instanceof String name ? name : executors.around(throttle);
  }

  @Override
  public Usage read(Object throttle) {
    return Usage.of(limit.number(throttle), count.number(throttle));
  }

  /** Without a limit it counts nothing, and most have none. */
  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return probe.role() == CREATE || (self != null && limit.number(self) >= 0) ? self : null;
  }

  /** Every failure is an {@code IllegalStateException}, or what a subclass throws instead. */
  @Override
  public Outcome failure(Throwable thrown, boolean waited) {
    if (!waited) {
      return Outcome.REJECTED;
    }
    return Thread.currentThread().isInterrupted() ? Outcome.INTERRUPTED : Outcome.TIMEOUT;
  }

  @Override
  public @Nullable Object lent(Object result) {
    return null;
  }
}
