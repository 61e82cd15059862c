package dev.holdup.junit;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongFunction;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The verdicts on the tests that passed with something out that could still come back. JUnit closes
 * this with the root store, after the last class, and a failure then fails the run.
 */
final class LastVerdicts implements AutoCloseable, ExtensionContext.Store.CloseableResource {
  private final Queue<LongFunction<List<AssertionError>>> verdicts = new ConcurrentLinkedQueue<>();

  void add(LongFunction<List<AssertionError>> verdict) {
    verdicts.add(verdict);
  }

  @Override
  public void close() {
    // They share one grace.
    long now = System.nanoTime();
    WatchedTest.fail(verdicts.stream().flatMap(verdict -> verdict.apply(now).stream()).toList());
  }
}
