package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.SIGNAL;
import static dev.holdup.libraries.Library.Trait.WRAPPER;

import dev.holdup.libraries.Library;
import dev.holdup.libraries.Library.SemaphoreOwner;
import java.util.List;

/** Resilience4j, whose bulkheads and rate limiters are semaphores with names of their own. */
public final class Resilience4j {
  private Resilience4j() {}

  public static Library library() {
    return new Library()
        .with(
            new SemaphoreOwner(
                "io.github.resilience4j.bulkhead.internal.SemaphoreBulkhead",
                "resilience4j.bulkhead:",
                "name",
                List.of("getBulkheadConfig", "getMaxConcurrentCalls"),
                List.of("changeConfig")))
        .with(
            new SemaphoreOwner(
                "io.github.resilience4j.ratelimiter.internal.SemaphoreBasedRateLimiter",
                "resilience4j.ratelimiter:",
                "name",
                List.of(),
                List.of()))
        .with(WRAPPER, "io.github.resilience4j.", "io.vavr.")
        .with(SIGNAL, "io.github.resilience4j.ratelimiter.");
  }
}
