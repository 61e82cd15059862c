package dev.holdup.scan.source;

import dev.holdup.libraries.adapter.ExecutorAdapter.Load;
import dev.holdup.record.pools.ExecutorLimit;
import java.util.List;

/** An executor that has tasks queued, or no thread to spare, as one round found it. */
public record BusyExecutor(ExecutorLimit executor, Load load) {
  public List<Object> queued() {
    Object instance = load.queued() == 0 ? null : executor.get();
    return instance == null ? List.of() : executor.adapter.queued(instance);
  }

  public boolean servesRequests() {
    Object instance = executor.get();
    return instance != null && executor.adapter.servesRequests(instance);
  }

  /** Whether it can start no other thread. */
  public boolean isFull() {
    return load.idle() <= 0 && load.busy() >= load.limit();
  }
}
