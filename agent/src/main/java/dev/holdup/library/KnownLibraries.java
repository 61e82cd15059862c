package dev.holdup.library;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What Holdup knows about particular libraries, apart from the insides of pools and executors. */
public final class KnownLibraries {
  /**
   * A class that owns a semaphore and has a name for it.
   *
   * @param prefix put before the value of {@code nameField} to name an instance
   * @param nameField the class's String field with the configured name
   * @param limitGetters the chain of its public getters that gives the limit, if it has one
   * @param resizers the methods whose acquires and releases change the limit
   */
  public record Owner(
      String className,
      String prefix,
      String nameField,
      List<String> limitGetters,
      List<String> resizers) {}

  private static final List<Owner> OWNERS =
      List.of(
          new Owner(
              "io.github.resilience4j.bulkhead.internal.SemaphoreBulkhead",
              "resilience4j.bulkhead:",
              "name",
              List.of("getBulkheadConfig", "getMaxConcurrentCalls"),
              List.of("changeConfig")),
          new Owner(
              "io.github.resilience4j.ratelimiter.internal.SemaphoreBasedRateLimiter",
              "resilience4j.ratelimiter:",
              "name",
              List.of(),
              List.of()));

  /**
   * How the names begin of semaphores whose permits nobody holds: rate limiters, pause gates, and
   * flags that stay taken for as long as a connection is idle.
   */
  private static final List<String> SIGNALS =
      List.of(
          "io.github.resilience4j.ratelimiter.",
          "com.zaxxer.hikari.util.SuspendResumeLock.",
          // It only paces a flow, and a flow that fails drops it with permits still out.
          "kotlinx.coroutines.flow.",
          "org.apache.activemq.artemis.core.io.buffer.TimedBuffer.",
          "org.apache.tomcat.util.net.SocketWrapperBase.");

  /**
   * Code that takes a permit or a connection and keeps it, by design, for as long as it is open.
   */
  private static final List<String> KEEPERS =
      List.of(
          // The one connection that all callers share.
          "org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory$SharedConnection",
          // A listener container keeps its subscription's connection, or its consumers' sessions.
          "org.springframework.data.redis.listener.RedisMessageListenerContainer",
          "org.springframework.data.redis.listener.ReactiveRedisMessageListenerContainer",
          "org.springframework.jms.listener.DefaultMessageListenerContainer",
          "org.springframework.jms.listener.SimpleMessageListenerContainer",
          // HTTP/2 and HTTP/3 take each connection once, and run all their streams over it.
          "reactor.netty.http.client.Http2",
          "reactor.netty.http.client.Http3",
          // These tasks run until the server stops, each with a permit of its thread pool.
          "org.eclipse.jetty.server.AbstractConnector$Acceptor",
          "org.eclipse.jetty.io.ManagedSelector$SelectorProducer");

  /** Code that borrows a connection at its first statement, and keeps it until it is closed. */
  private static final List<String> SESSIONS =
      List.of(
          "org.hibernate.",
          "org.eclipse.persistence.",
          "org.apache.ibatis.",
          "org.jdbi.",
          "org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy");

  /** Code that runs a task again and again, as {@code Class.method} or the start of that. */
  private static final List<String> TIMERS =
      List.of(
          "java.util.concurrent.FutureTask.runAndReset",
          "java.util.TimerThread.mainLoop",
          "org.springframework.scheduling.support.ScheduledMethodRunnable.",
          "org.springframework.scheduling.concurrent.ReschedulingRunnable.",
          "org.quartz.core.JobRunShell.",
          "reactor.core.scheduler.Periodic",
          "io.quarkus.scheduler.");

  /** Code that runs a callback on the caller's thread if it can, and on another if it cannot. */
  private static final List<String> DISPATCHERS =
      List.of(
          "java.util.concurrent.",
          "reactor.",
          "io.reactivex.",
          "rx.",
          "com.google.common.util.concurrent.");

  /** Other code that locks on its caller's behalf, so that the line to fix is further out. */
  private static final List<String> WRAPPERS =
      List.of(
          "io.github.resilience4j.",
          "io.vavr.",
          "org.junit.jupiter.api.",
          "org.assertj.",
          "org.aspectj.",
          "org.springframework.aop.",
          "org.springframework.cglib.",
          "org.springframework.jdbc.",
          "org.springframework.transaction.",
          "net.sf.cglib.",
          "javassist.util.proxy.",
          "com.google.inject.internal.",
          "org.jboss.weld.",
          "io.quarkus.arc.",
          "io.micronaut.aop.");

  /** The pools that are watched, and the code that borrows from them on its caller's behalf. */
  private static final List<String> POOL_CLIENTS =
      List.of(
          "com.zaxxer.hikari.",
          "org.apache.commons.pool2.",
          "org.apache.commons.dbcp2.",
          "redis.clients.",
          "io.lettuce.core.support.",
          "org.apache.http.",
          "org.apache.hc.",
          "io.r2dbc.",
          "kotlin.",
          "kotlinx.coroutines.",
          "org.apache.tomcat.util.threads.LimitLatch",
          "org.springframework.util.ConcurrencyThrottleSupport",
          "org.springframework.core.task.",
          "org.springframework.resilience.",
          "org.springframework.orm.",
          "org.springframework.r2dbc.",
          "org.springframework.data.",
          "org.springframework.http.client.",
          "org.springframework.web.client.",
          "org.hibernate.",
          "org.apache.ibatis.",
          "org.mybatis.",
          "org.jooq.",
          "org.jdbi.");

  /**
   * More code that is nobody's application, although it may be in the application's jar or have the
   * main class.
   */
  private static final List<String> COMMON =
      List.of(
          "org.springframework.",
          "org.apache.",
          "org.eclipse.",
          "org.jboss.",
          "org.glassfish.",
          "org.codehaus.",
          "org.slf4j.",
          "org.junit.",
          "org.gradle.",
          "worker.org.gradle.",
          "com.intellij.",
          "com.google.common.",
          "com.fasterxml.",
          "com.amazonaws.",
          "software.amazon.",
          "tools.jackson.",
          "ch.qos.logback.",
          "io.netty.",
          "io.grpc.",
          "io.vertx.",
          "io.undertow.",
          "io.quarkus.",
          "io.micronaut.",
          "io.micrometer.",
          "io.opentelemetry.",
          "jakarta.",
          "javax.",
          "okio.",
          "scala.",
          "groovy.",
          "clojure.");

  /**
   * The calls that give the application something of a pool's to close, as {@code Prefix.method}.
   */
  public static final List<String> LENDING_CALLS =
      List.of(
          "javax.sql.getConnection",
          "com.zaxxer.hikari.getConnection",
          "org.apache.commons.dbcp2.getConnection",
          "org.apache.commons.pool2.borrowObject",
          "org.springframework.jdbc.getConnection",
          "org.springframework.jdbc.queryForStream",
          "org.springframework.jdbc.stream",
          "redis.clients.getResource",
          "org.apache.http.execute",
          "org.apache.hc.execute",
          "org.apache.hc.executeOpen");

  public static final String ASYNC_CLASS =
      "org.springframework.aop.interceptor.AsyncExecutionInterceptor";
  public static final String ASYNC_TASK = "lambda$invoke$0";

  private KnownLibraries() {}

  public static @Nullable Owner owner(String className) {
    for (Owner owner : OWNERS) {
      if (owner.className().equals(className)) {
        return owner;
      }
    }
    return null;
  }

  /** The limit that an owner is configured with, or zero. This runs the library's code. */
  public static int configuredLimit(Object instance) {
    Owner owner = owner(instance.getClass().getName());
    Object value = instance;
    try {
      for (String getter : owner == null ? List.<String>of() : owner.limitGetters) {
        value = value.getClass().getMethod(getter).invoke(value);
      }
    } catch (ReflectiveOperationException anotherVersion) {
      return 0;
    }
    return value instanceof Integer limit ? limit : 0;
  }

  /** Takes the name that the code gives a semaphore, before any that its library has for it. */
  public static boolean isSignal(String lockName) {
    return startsWithAny(lockName, SIGNALS);
  }

  /** Whether what is taken or held under this frame stays out by design. */
  public static boolean isKeeper(StackTraceElement frame) {
    return startsWithAny(frame.getClassName(), KEEPERS);
  }

  /** Whether a connection that is borrowed under this frame goes back when a session is closed. */
  public static boolean isSession(StackTraceElement frame) {
    return startsWithAny(frame.getClassName(), SESSIONS);
  }

  public static boolean isTimer(StackTraceElement frame) {
    return startsWithAny(frame.getClassName() + '.' + frame.getMethodName(), TIMERS);
  }

  public static boolean isDispatcher(String className) {
    return startsWithAny(className, DISPATCHERS) && !JdkCode.isLockMachinery(className);
  }

  /** Whether it calls the methods of tests, so that nothing further out is the line to fix. */
  public static boolean runsTests(String className) {
    return className.startsWith("org.junit.platform.commons.");
  }

  /** Whether this class is known not to be the application's. See {@link Application}. */
  public static boolean isLibrary(String className) {
    return actsForCaller(className)
        || startsWithAny(className, COMMON)
        || Peer.of(className) != null;
  }

  /** Whether what this class locks or borrows is its caller's. */
  public static boolean actsForCaller(String className) {
    return isWrapper(className) || startsWithAny(className, POOL_CLIENTS);
  }

  /** Whether it is Spring's container, whose callers have no part in what it makes. */
  public static boolean makesBeans(String className) {
    return className.startsWith("org.springframework.beans.")
        || className.startsWith("org.springframework.context.");
  }

  /** Whether Spring runs an {@code @Async} method under this frame, far from its proxy. */
  public static boolean runsAsyncMethod(StackTraceElement frame) {
    return frame.getClassName().equals(ASYNC_CLASS) && frame.getMethodName().equals(ASYNC_TASK);
  }

  /** Whether the locks that this class takes are its caller's, which only a stack can show. */
  public static boolean isWrapper(String className) {
    return JdkCode.isClass(className)
        || startsWithAny(className, DISPATCHERS)
        || startsWithAny(className, WRAPPERS)
        || Proxies.isProxy(className);
  }

  public static boolean startsWithAny(String name, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
