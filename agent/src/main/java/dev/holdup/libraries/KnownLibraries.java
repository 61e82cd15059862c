package dev.holdup.libraries;

import dev.holdup.libraries.Library.SemaphoreOwner;
import dev.holdup.libraries.Library.Trait;
import dev.holdup.libraries.jdk.Jdk;
import dev.holdup.libraries.known.Agroal;
import dev.holdup.libraries.known.ApacheHttpClient;
import dev.holdup.libraries.known.C3p0;
import dev.holdup.libraries.known.CommonsPool;
import dev.holdup.libraries.known.Coroutines;
import dev.holdup.libraries.known.Druid;
import dev.holdup.libraries.known.Hikari;
import dev.holdup.libraries.known.Jetty;
import dev.holdup.libraries.known.Netty;
import dev.holdup.libraries.known.NettyPools;
import dev.holdup.libraries.known.OkHttp;
import dev.holdup.libraries.known.OtherLibraries;
import dev.holdup.libraries.known.Reactor;
import dev.holdup.libraries.known.Resilience4j;
import dev.holdup.libraries.known.Spring;
import dev.holdup.libraries.known.Tomcat;
import dev.holdup.libraries.known.TomcatJdbc;
import dev.holdup.libraries.known.Vertx;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The list of libraries, and what they say together of a class or a frame. */
public final class KnownLibraries {
  private static final Library ALL = together();
  private static final List<Peer> PEERS = List.of(Peer.values());

  private KnownLibraries() {}

  /** Every library, with new adapter instances. To add a library, add a line here. */
  public static List<Library> list() {
    return List.of(
        Agroal.library(),
        ApacheHttpClient.library(),
        C3p0.library(),
        CommonsPool.library(),
        Coroutines.library(),
        Druid.library(),
        Hikari.library(),
        Jdk.library(),
        Jetty.library(),
        Netty.library(),
        NettyPools.library(),
        OkHttp.library(),
        OtherLibraries.library(),
        Reactor.library(),
        Resilience4j.library(),
        Spring.library(),
        Tomcat.library(),
        TomcatJdbc.library(),
        Vertx.library());
  }

  private static Library together() {
    Library all = new Library();
    for (Library library : list()) {
      for (Map.Entry<Enum<?>, List<String>> some : library.classes.entrySet()) {
        all.add(some.getKey(), some.getValue());
      }
      all.semaphores.addAll(library.semaphores);
    }
    return all;
  }

  /** The name prefixes of all classes with this trait. */
  public static List<String> with(Trait trait) {
    return ALL.classes.getOrDefault(trait, List.of());
  }

  /** The peer that a client class talks to, or null for any other class. */
  public static @Nullable Peer peer(String className) {
    for (Peer peer : PEERS) {
      if (startsWithAny(className, ALL.classes.getOrDefault(peer, List.of()))) {
        return peer;
      }
    }
    return null;
  }

  public static @Nullable SemaphoreOwner owner(String className) {
    for (SemaphoreOwner owner : ALL.semaphores) {
      if (owner.className().equals(className)) {
        return owner;
      }
    }
    return null;
  }

  /** The limit that an owner is configured with, or zero. This runs the library's code. */
  public static int configuredLimit(Object instance) {
    SemaphoreOwner owner = owner(instance.getClass().getName());
    Object value = instance;
    try {
      for (String getter : owner == null ? List.<String>of() : owner.limitGetters()) {
        value = value.getClass().getMethod(getter).invoke(value);
      }
    } catch (ReflectiveOperationException anotherVersion) {
      return 0;
    }
    return value instanceof Integer limit ? limit : 0;
  }

  /**
   * Whether a semaphore is a library's signal, whose permits nobody holds.
   *
   * @param lockName the name from the code, not the one that its library gives it
   */
  public static boolean isSignal(String lockName) {
    return startsWithAny(lockName, with(Trait.SIGNAL));
  }

  /** Whether what is taken or held under this frame stays out by design. */
  public static boolean isKeeper(StackTraceElement frame) {
    return startsWithAny(frame.getClassName(), with(Trait.KEEPER));
  }

  /** Whether a connection that is borrowed under this frame goes back when a session is closed. */
  public static boolean isSession(StackTraceElement frame) {
    return startsWithAny(frame.getClassName(), with(Trait.SESSION));
  }

  public static boolean isTimer(StackTraceElement frame) {
    return startsWithAny(frame.getClassName() + '.' + frame.getMethodName(), with(Trait.TIMER));
  }

  public static boolean isDispatcher(String className) {
    return startsWithAny(className, with(Trait.DISPATCHER)) && !JdkCode.isLockMachinery(className);
  }

  /** Whether it calls the methods of tests, so that nothing further out is the line to fix. */
  public static boolean runsTests(String className) {
    return className.startsWith("org.junit.platform.commons.");
  }

  /** Whether this class is known not to be the application's. See {@link Application}. */
  public static boolean isLibrary(String className) {
    return actsForCaller(className)
        || startsWithAny(className, with(Trait.COMMON))
        || peer(className) != null;
  }

  /**
   * Whether what this class locks or borrows is its caller's. That holds for the JDK, proxies,
   * Resilience4j, Reactor, RxJava, Vavr, Guava's concurrency helpers, Kotlin's runtime, JUnit's and
   * AssertJ's assertions, AspectJ, Spring's AOP, JDBC and transactions, and the interceptors of
   * Guice, Weld, Quarkus and Micronaut. It also holds for the watched pools and their clients:
   * Jedis, Lettuce, R2DBC, Spring's data and HTTP clients, Hibernate, MyBatis, jOOQ and Jdbi.
   */
  public static boolean actsForCaller(String className) {
    return isWrapper(className) || startsWithAny(className, with(Trait.POOL_CLIENT));
  }

  /** Whether the locks that this class takes are its caller's, which only a stack can show. */
  public static boolean isWrapper(String className) {
    return JdkCode.isClass(className)
        || startsWithAny(className, with(Trait.DISPATCHER))
        || startsWithAny(className, with(Trait.WRAPPER))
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
