package dev.holdup.junit;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;
import org.junit.platform.commons.support.AnnotationSupport;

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
 *   <li>{@code junit.holdup.event-loops}: {@code true} is {@link HoldupEventLoops} on every test
 * </ul>
 *
 * @see HoldupIgnore
 */
public final class HoldupExtension
    implements TestInstancePreConstructCallback,
        ExecutionCondition,
        BeforeEachCallback,
        InvocationInterceptor,
        TestExecutionExceptionHandler,
        LifecycleMethodExecutionExceptionHandler {
  private static final Namespace NAMESPACE = Namespace.create(HoldupExtension.class);

  /**
   * Loads the agent at once, so that it sees the semaphores made as the test class is initialised.
   */
  public HoldupExtension() {
    Agent.load();
  }

  /** From JUnit 5.12 on, this gives {@link #preConstructTestInstance} the test's own store. */
  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public void preConstructTestInstance(
      TestInstanceFactoryContext factory, ExtensionContext context) {
    if (isWatchedTest(context)) {
      stored(context);
    }
  }

  /**
   * Disables nothing. JUnit asks its conditions before it calls any {@code beforeAll} or {@code
   * beforeEach}, so beginning here puts this extension around all others, in whatever order they
   * were registered.
   */
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    lastVerdicts(context);
    try {
      beforeEach(context);
    } catch (ExtensionConfigurationException e) {
      // It is thrown again before the test, unless another condition disables that.
    }
    return ConditionEvaluationResult.enabled("Holdup disables no test");
  }

  /** The test has begun already, unless conditions are deactivated. */
  @Override
  public void beforeEach(ExtensionContext context) {
    if (isWatchedTest(context)) {
      stored(context).begin(new Settings(context), lastVerdicts(context));
    }
  }

  /** A template, such as a {@code @ParameterizedTest}, is only the parent of its tests. */
  private static boolean isWatchedTest(ExtensionContext context) {
    return Agent.isEnabled()
        && context.getTestMethod().isPresent()
        && (!AnnotationSupport.isAnnotated(context.getTestMethod(), TestTemplate.class)
            || context.getParent().flatMap(ExtensionContext::getTestMethod).isPresent());
  }

  private static WatchedTest stored(ExtensionContext context) {
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(
            WatchedTest.class, any -> new WatchedTest(context), WatchedTest.class);
  }

  private static LastVerdicts lastVerdicts(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(LastVerdicts.class, any -> new LastVerdicts(), LastVerdicts.class);
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOwn(invocation, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOwn(invocation, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOwn(invocation, context);
  }

  @Override
  public <T> T interceptTestFactoryMethod(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    return runOwn(invocation, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    runOwn(invocation, context);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    runOwn(invocation, context);
  }

  private static <T> T runOwn(Invocation<T> invocation, ExtensionContext context) throws Throwable {
    WatchedTest test = watched(context);
    return test == null ? invocation.proceed() : test.run(invocation);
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
    WatchedTest test = watched(context);
    return test == null ? thrown : test.causeOf(thrown);
  }

  private static @Nullable WatchedTest watched(ExtensionContext context) {
    return context.getStore(NAMESPACE).get(WatchedTest.class, WatchedTest.class);
  }
}
