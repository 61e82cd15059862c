package dev.holdup.lifecycle;

import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.internal.misc.Unsafe;

/**
 * The settings that the JDK reads once, and that the agent could make it read before {@code main}
 * has made them. The agent's sockets wait for theirs, and one that still comes too late gets a
 * line.
 *
 * <p>Nothing tells when an application has finished setting itself up, and a port that always
 * opened late would fail those who connect at once. So the agent holds back only where the class
 * files show such a setting. A wrong guess costs a few seconds without a port, and nothing else.
 * With {@code port=off} and no {@code otlp}, the agent leaves the network alone.
 */
final class MainSettings {
  private static final List<String> OF_SOCKETS =
      List.of(
          "java.net.preferIPv4Stack",
          "java.net.preferIPv6Addresses",
          "java.nio.channels.spi.SelectorProvider",
          "jdk.net.hosts.file",
          "jdk.nio.maxCachedBufferSize");

  /** Read for the first connection that goes out, which is the first push to a collector. */
  private static final List<String> OF_CLIENTS =
      List.of(
          "java.net.useSystemProxies",
          "jdk.net.usePlainSocketImpl",
          "networkaddress.cache.ttl",
          "networkaddress.cache.negative.ttl",
          "sun.net.inetaddr.ttl",
          "sun.net.inetaddr.negative.ttl");

  /** Read for a sort, a random number, or a look at processes or at threads. */
  private static final List<String> UNAVOIDABLE =
      List.of(
          "java.security.properties",
          "java.util.Arrays.useLegacyMergeSort",
          "java.util.secureRandomSeed",
          "jdk.lang.Process.launchMechanism",
          "jdk.trackAllThreads");

  /** Such lines come first in {@code main}. One that has not run by now is on a path not taken. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final Consumer<String> log;

  /** Those that had no value when the agent made the JDK read them. */
  private final Set<String> readUnset = ConcurrentHashMap.newKeySet();

  private volatile List<String> expected = List.of();
  private volatile boolean startedBeforeMain;
  private volatile long deadline;
  private volatile boolean mainMayRun;

  MainSettings(Consumer<String> log) {
    this.log = log;
  }

  /** Not called for an attach, which waits for nothing and reports nothing. */
  void beforeMain(MainClass main, boolean usesNetwork) {
    startedBeforeMain = true;
    readUnset.addAll(unset(UNAVOIDABLE));
    if (usesNetwork) {
      expected = unset(setBy(main));
    }
  }

  private static List<String> setBy(MainClass main) {
    List<String> all = new ArrayList<>(OF_SOCKETS);
    all.addAll(OF_CLIENTS);
    try {
      return main.maySet(all);
    } catch (IOException | RuntimeException unreadable) {
      // The launcher will say what is wrong with it, or it is newer than the agent.
      return List.of();
    }
  }

  private static List<String> unset(List<String> names) {
    List<String> unset = new ArrayList<>();
    for (String name : names) {
      if (System.getProperty(name) == null) {
        unset.add(name);
      }
    }
    return unset;
  }

  /** Starts the clock. Needs {@link JavaBase} to be prepared. */
  void mainMayRun() {
    deadline = System.nanoTime() + PATIENCE_NANOS;
    mainMayRun = true;
  }

  /**
   * Whether the agent should still leave the network alone: not once the settings are made, the
   * application has used the network itself, or time is up. A security property never shows as
   * made, since to look would fix others.
   */
  boolean pending() {
    return !unset(expected).isEmpty()
        && !usedByApplication()
        && (!mainMayRun || System.nanoTime() - deadline < 0);
  }

  private boolean usedByApplication() {
    return mainMayRun && !Unsafe.getUnsafe().shouldBeInitialized(InetAddress.class);
  }

  /** Called before the port is opened. */
  void aboutToUseNetwork() {
    if (startedBeforeMain && !usedByApplication()) {
      readUnset.addAll(unset(OF_SOCKETS));
    }
  }

  /** One line for each setting that has been made too late since the last call. */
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
