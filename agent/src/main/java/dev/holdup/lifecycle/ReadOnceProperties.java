package dev.holdup.lifecycle;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;

/**
 * The system properties that the JDK reads only once, and that the agent could make it read before
 * {@code main} has set them.
 *
 * <p>No socket can be opened without fixing some of them, and a port that always opened late would
 * fail the clients that connect at once. So the agent's sockets wait only for a property that the
 * main class itself sets. One that other code sets too late gets a line on stderr.
 */
final class ReadOnceProperties {
  private static final List<String> OF_SOCKETS =
      List.of(
          "java.net.preferIPv4Stack",
          "java.net.preferIPv6Addresses",
          "java.nio.channels.spi.SelectorProvider",
          "jdk.net.hosts.file",
          "jdk.nio.maxCachedBufferSize");

  /** Read for the first name lookup or outgoing connection, such as a push to a collector. */
  private static final List<String> OF_CLIENTS =
      List.of(
          "java.net.useSystemProxies",
          "jdk.net.usePlainSocketImpl",
          "networkaddress.cache.ttl",
          "networkaddress.cache.negative.ttl",
          "sun.net.inetaddr.ttl",
          "sun.net.inetaddr.negative.ttl");

  /** Read when the agent sorts, draws a random number, or lists processes or threads. */
  private static final List<String> UNAVOIDABLE =
      List.of(
          "java.security.properties",
          "java.util.Arrays.useLegacyMergeSort",
          "java.util.secureRandomSeed",
          "jdk.lang.Process.launchMechanism",
          "jdk.trackAllThreads");

  /** Ends the wait where {@code main} sets a property only in a branch that it did not take. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Consumer<String> log;

  /** The properties that had no value when the agent made the JDK read them. */
  private final Set<String> readUnset = ConcurrentHashMap.newKeySet();

  private volatile List<String> awaited = List.of();
  private volatile boolean startedBeforeMain;
  private volatile long deadline;
  private volatile boolean mainMayRun;

  ReadOnceProperties(Consumer<String> log) {
    this.log = log;
  }

  /** Not called for an attach, which waits for nothing and reports nothing. */
  void beforeMain(MainClass main, boolean usesNetwork) {
    startedBeforeMain = true;
    readUnset.addAll(unset(UNAVOIDABLE));
    if (usesNetwork) {
      List<String> all = new ArrayList<>(OF_SOCKETS);
      all.addAll(OF_CLIENTS);
      awaited = main.sets(all);
    }
  }

  private static List<String> unset(List<String> names) {
    List<String> unset = new ArrayList<>(names);
    unset.removeIf(name -> System.getProperty(name) != null);
    return unset;
  }

  /** Starts the timeout. Needs {@link JavaBase} to be prepared. */
  void mainMayRun() {
    deadline = System.nanoTime() + PATIENCE_NANOS;
    mainMayRun = true;
  }

  /**
   * Whether the agent must still keep off the network. That ends when the properties are set, when
   * the application uses the network itself, or at the timeout. A security property never shows as
   * set, because reading it would make the JDK read the others too.
   */
  boolean pending() {
    return !unset(awaited).isEmpty()
        && !applicationUsesNetwork()
        && (!mainMayRun || System.nanoTime() - deadline < 0);
  }

  private boolean applicationUsesNetwork() {
    return mainMayRun && !Unsafe.getUnsafe().shouldBeInitialized(InetAddress.class);
  }

  /** Called before the port is opened. */
  void aboutToUseNetwork() {
    if (startedBeforeMain && !applicationUsesNetwork()) {
      readUnset.addAll(unset(OF_SOCKETS));
    }
  }

  /** Logs one line for each property that has been set too late since the last call. */
  void reportLate() {
    for (String name : List.copyOf(readUnset)) {
      if (System.getProperty(name) != null && readUnset.remove(name)) {
        log.accept(
            "the application set "
                + name
                + " after the agent started, and the JDK may have read it by then."
                + " Give it on the command line, as -D"
                + name
                + "=VALUE");
      }
    }
  }
}
