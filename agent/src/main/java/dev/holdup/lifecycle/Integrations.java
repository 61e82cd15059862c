package dev.holdup.lifecycle;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.holdup.audit.Audit;
import dev.holdup.audit.TestRules;
import dev.holdup.base.config.Values;
import dev.holdup.base.log.Log;
import dev.holdup.base.model.Source;
import dev.holdup.export.bridge.Bridge1;
import dev.holdup.export.bridge.Families;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the JUnit extension and the Micrometer binder through {@link Bridge1}, until it is closed.
 */
final class Integrations implements AutoCloseable {
  private final Supplier<Audit> starter;

  @GuardedBy("this")
  private @Nullable Audit audit;

  /**
   * Calls {@code starter} only when the first test begins, so a service never pays for the audit.
   */
  Integrations(Source source, Supplier<Audit> starter) {
    this.starter = starter;
    Bridge1.METRICS.set(() -> Families.of(source.snapshot()));
    Bridge1.TESTS.set(terms -> begin(read(terms)));
  }

  private synchronized Supplier<List<AssertionError>> begin(TestRules terms) {
    if (audit == null) {
      audit = starter.get();
    }
    return audit.begin(terms);
  }

  @SuppressWarnings("unchecked") // The bridge's version fixes these types.
  private static TestRules read(Map<String, Object> terms) {
    return new TestRules(
        (String) term(terms, "name"),
        grace((String) term(terms, "grace")),
        (Boolean) term(terms, "lockOrder"),
        (Boolean) term(terms, "eventLoops"),
        (Predicate<String>) term(terms, "excused"),
        (BiConsumer<AssertionError, List<Thread>>) term(terms, "deadlocked"),
        (ThreadLocal<Boolean>) term(terms, "inOwnMethod"),
        (Consumer<LongFunction<List<AssertionError>>>) term(terms, "postponed"));
  }

  private static Object term(Map<String, Object> terms, String key) {
    return Objects.requireNonNull(
        terms.get(key), "holdup-junit is older than the Holdup agent; use one release of both");
  }

  private static Duration grace(String text) {
    try {
      return Values.duration(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "a grace of \"" + Log.printable(text) + "\" is not " + Values.DURATION, e);
    }
  }

  @Override
  public void close() {
    Bridge1.METRICS.set(null);
    Bridge1.TESTS.set(null);
  }
}
