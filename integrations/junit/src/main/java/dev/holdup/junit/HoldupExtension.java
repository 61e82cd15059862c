package dev.holdup.junit;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * Fails the test that leaks a permit, a pooled object or a lock, releases without acquiring, or
 * deadlocks. The failure's stack trace is that of the guilty line.
 *
 * <p>Register it with {@code @ExtendWith(HoldupExtension.class)}, or for a whole suite with {@code
 * junit.jupiter.extensions.autodetection.enabled=true}. It loads the agent unless that is running.
 * It reads two of JUnit's configuration parameters:
 *
 * <ul>
 *   <li>{@code junit.holdup.grace}: how long other threads have to give things back; {@code 1s}
 *   <li>{@code junit.holdup.lock-order}: {@code true} is {@link HoldupLockOrder} on every test
 * </ul>
 *
 * @see HoldupIgnore
 */
public final class HoldupExtension
    implements BeforeEachCallback,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler {
  private static final Namespace NAMESPACE = Namespace.create(HoldupExtension.class);

  /**
   * Loads the agent at once, so that it sees the semaphores made as the test class is initialised.
   */
  public HoldupExtension() {
    Agent.load();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (Agent.isEnabled()) {
      context.getStore(NAMESPACE).put(WatchedTest.class, new WatchedTest(context));
    }
  }

  @Override
  public void handleTestExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    throw cause(context, thrown);
  }

  @Override
  public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    throw cause(context, thrown);
  }

  @Override
  public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable thrown)
      throws Throwable {
    throw cause(context, thrown);
  }

  private static Throwable cause(ExtensionContext context, Throwable thrown) {
    WatchedTest test = context.getStore(NAMESPACE).get(WatchedTest.class, WatchedTest.class);
    return test == null ? thrown : test.causeOf(thrown);
  }
}
