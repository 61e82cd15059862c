package dev.holdup.adapters;

import dev.holdup.library.KnownLibraries;
import java.util.List;

/**
 * Spring's {@code @Async}. The interceptors of such a method run on another thread than its proxy,
 * so when one of them borrows, no frame shows for which method.
 */
public final class AsyncMethods extends Adapter {
  AsyncMethods() {
    super(
        "Spring's @Async",
        List.of(),
        Probe.Role.RUN_ASYNC
            .in(KnownLibraries.ASYNC_CLASS, KnownLibraries.ASYNC_TASK)
            .given(1)
            .optional());
  }
}
