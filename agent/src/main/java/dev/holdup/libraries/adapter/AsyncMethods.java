package dev.holdup.libraries.adapter;

import java.util.List;

/**
 * Spring's {@code @Async}. The interceptors of such a method run on another thread than its proxy,
 * so when one of them borrows, no frame shows for which method.
 */
public final class AsyncMethods extends Adapter {
  public AsyncMethods(Probe running) {
    super("Spring's @Async", null, List.of(), running);
  }
}
