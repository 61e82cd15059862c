package dev.holdup.export.report;

import dev.holdup.base.budget.RateLimit;
import java.util.function.LongSupplier;

/** A rate limit of less than one a second: a {@link RateLimit} on a clock that runs slow. */
final class Pace {
  private final RateLimit limit;
  private final int secondsEach;
  private final LongSupplier nanos;

  Pace(int secondsEach, int burst, LongSupplier nanos) {
    this.limit = new RateLimit(1, burst);
    this.secondsEach = secondsEach;
    this.nanos = nanos;
  }

  boolean take() {
    return limit.take(nanos.getAsLong() / secondsEach);
  }
}
