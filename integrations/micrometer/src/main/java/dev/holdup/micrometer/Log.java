package dev.holdup.micrometer;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The binder's log. Its failures end here, since the application's metrics must not fail too. */
final class Log {
  private static final System.Logger LOGGER = System.getLogger(HoldupMetrics.class.getName());
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private Log() {}

  static void info(String message) {
    LOGGER.log(System.Logger.Level.INFO, message);
  }

  /** Warns once of each kind of failure. Most repeat every few seconds, and those are for debug. */
  static void failed(String message, Throwable cause) {
    boolean first = WARNED.add(message + cause.getClass().getName());
    LOGGER.log(first ? System.Logger.Level.WARNING : System.Logger.Level.DEBUG, message, cause);
  }
}
