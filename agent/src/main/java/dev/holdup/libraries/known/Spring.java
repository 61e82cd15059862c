package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.COMMON;
import static dev.holdup.libraries.Library.Trait.KEEPER;
import static dev.holdup.libraries.Library.Trait.LENDING_CALL;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.Library.Trait.SESSION;
import static dev.holdup.libraries.Library.Trait.TIMER;
import static dev.holdup.libraries.Library.Trait.WRAPPER;
import static dev.holdup.libraries.adapter.Probe.Purpose.ASSEMBLE;
import static dev.holdup.libraries.adapter.Probe.Purpose.BORROW;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.OWN;
import static dev.holdup.libraries.adapter.Probe.Purpose.QUEUE;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.RUN_ASYNC;
import static dev.holdup.libraries.adapter.Probe.Purpose.SUBSCRIBE;

import dev.holdup.base.model.Outcome;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.Assembler;
import dev.holdup.libraries.adapter.AsyncMethods;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolOwner;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Spring. Its one pool is the concurrency throttle, in {@code SimpleAsyncTaskExecutor} and {@code
 * ConcurrencyLimit}.
 */
public final class Spring extends PoolAdapter {
  public static final String ASYNC_CLASS =
      "org.springframework.aop.interceptor.AsyncExecutionInterceptor";
  public static final String ASYNC_TASK = "lambda$invoke$0";

  private static final String WEB_CLIENT =
      "org.springframework.web.reactive.function.client.DefaultWebClient";
  private static final String TRANSACTION = "org.springframework.transaction.";
  private static final String BEANS = "org.springframework.beans.factory.support.";
  private static final String THROTTLE = "org.springframework.util.ConcurrencyThrottleSupport";

  private final Member limit = new Member("concurrencyLimit");
  private final Member count = new Member("concurrencyCount");

  private final Member guarded = new Member("identifier");
  private final SpringExecutors executors = new SpringExecutors();

  public static Library library() {
    return new Library(
            new Spring(),
            new Assembler(
                "The callers of WebClient",
                Peer.HTTP,
                WEB_CLIENT,
                ASSEMBLE.in(WEB_CLIENT + "$DefaultRequestBodyUriSpec", "exchange"),
                SUBSCRIBE.in(Reactor.OPERATORS + "MonoDefer", "subscribe").given(0),
                SUBSCRIBE.in(Reactor.OPERATORS + "MonoDeferContextual", "subscribe").given(0)),
            new Assembler(
                "The callers of Spring's R2DBC",
                Peer.DATABASE,
                "org.springframework.",
                ASSEMBLE.in(
                    "org.springframework.r2dbc.core.DefaultDatabaseClient",
                    "inConnection",
                    "inConnectionMany"),
                ASSEMBLE.in(
                    TRANSACTION + "reactive.TransactionalOperatorImpl", "execute", "transactional"),
                ASSEMBLE.in(
                    TRANSACTION + "interceptor.TransactionAspectSupport$ReactiveTransactionSupport",
                    "invokeWithinTransaction"),
                ASSEMBLE.in(
                    "org.springframework.data.repository.core.support.RepositoryMethodInvoker$ReactiveInvocationListenerDecorator",
                    "decorate")),
            new AsyncMethods(RUN_ASYNC.in(ASYNC_CLASS, ASYNC_TASK).given(1).optional()),
            // The owner of what a factory method makes is the bean's name, which only serves as a
            // last resort.
            new PoolOwner(
                    "The name of a bean",
                    "",
                    OWN.in(BEANS + "ConstructorResolver", "instantiateUsingFactoryMethod").given(0))
                .keeping(BEANS + "DefaultSingletonBeanRegistry", "singletonObjects"))
        .with(COMMON, "org.springframework.")
        .with(WRAPPER, in("aop.", "cglib.", "jdbc.", "transaction."))
        .with(
            POOL_CLIENT,
            in(
                "util.ConcurrencyThrottleSupport",
                "core.task.",
                "resilience.",
                "orm.",
                "r2dbc.",
                "data.",
                "http.client.",
                "web.client."))
        .with(LENDING_CALL, in("jdbc.getConnection", "jdbc.queryForStream", "jdbc.stream"))
        .with(
            KEEPER,
            in(
                // The one connection that all callers share.
                "data.redis.connection.lettuce.LettuceConnectionFactory$SharedConnection",
                // A listener container keeps its subscription's connection, or its consumers'
                // sessions.
                "data.redis.listener.RedisMessageListenerContainer",
                "data.redis.listener.ReactiveRedisMessageListenerContainer",
                "jms.listener.DefaultMessageListenerContainer",
                "jms.listener.SimpleMessageListenerContainer"))
        .with(SESSION, in("jdbc.datasource.LazyConnectionDataSourceProxy"))
        .with(
            TIMER,
            in(
                "scheduling.support.ScheduledMethodRunnable.",
                "scheduling.concurrent.ReschedulingRunnable."))
        .clientOf(
            Peer.HTTP,
            in(
                "http.client.",
                "web.client.",
                "web.reactive.function.client.",
                "web.service.invoker."));
  }

  Spring() {
    super(
        "Spring's concurrency throttle",
        List.of(THROTTLE),
        CREATE.in(THROTTLE, "<init>"),
        BORROW.in(THROTTLE, "beforeAccess"),
        QUEUE.in(THROTTLE).before("wait(", "await"),
        RETURN.in(THROTTLE, "afterAccess"));
    note(Quirk.ONLY_COUNTS);
  }

  /**
   * The method or the class that {@code @ConcurrencyLimit} is on, or an executor's name. In the
   * first releases of 7.0 the throttle has no such name, so it is named after the method that is
   * called first.
   */
  @Override
  public @Nullable String name(Object throttle) {
    return guarded.ifPresent(throttle) instanceof String name ? name : executors.around(throttle);
  }

  @Override
  public Usage read(Object throttle) {
    return Usage.of(limit.number(throttle), count.number(throttle));
  }

  /** Ignores the calls of a throttle without a limit, as most are: it counts nothing. */
  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return probe.purpose() == CREATE || (self != null && limit.number(self) >= 0) ? self : null;
  }

  /** Every failure is an {@code IllegalStateException}, or what a subclass throws instead. */
  @Override
  public Outcome failure(Throwable thrown, boolean waited) {
    if (!waited) {
      return Outcome.REJECTED;
    }
    return Thread.currentThread().isInterrupted() ? Outcome.INTERRUPTED : Outcome.TIMEOUT;
  }

  private static String[] in(String... names) {
    for (int i = 0; i < names.length; i++) {
      names[i] = "org.springframework.".concat(names[i]);
    }
    return names;
  }

  /** Whether the class is part of Spring's container, whose callers do not name its beans. */
  public static boolean makesBeans(String className) {
    return className.startsWith("org.springframework.beans.")
        || className.startsWith("org.springframework.context.");
  }

  /** Whether an {@code @Async} method runs under this frame, far from its proxy. */
  public static boolean runsAsyncMethod(StackTraceElement frame) {
    return frame.getClassName().equals(ASYNC_CLASS) && frame.getMethodName().equals(ASYNC_TASK);
  }
}
