package dev.holdup.base.log;

import java.util.logging.Level;

/**
 * What the agent's libraries get in place of the JDK's logger, whose first use would fix the JVM's
 * log manager before the application has chosen one.
 *
 * <p>The build renames the type in the libraries' bytecode, so the methods here repeat the JDK's
 * signatures, as far as a library calls them. All of them discard their message: the OTLP exporter
 * would quote a collector's reply, which may echo a secret header, and the agent reports every
 * failure in its own words.
 */
public final class LibraryLogger {
  private LibraryLogger() {}

  public static LibraryLogger getLogger(String name) {
    return new LibraryLogger();
  }

  public boolean isLoggable(Level level) {
    return false;
  }

  public void fine(String message) {}

  public void info(String message) {}

  public void warning(String message) {}

  public void log(Level level, String message) {}

  public void log(Level level, String message, Throwable cause) {}

  public void log(Level level, String pattern, Object argument) {}

  public void log(Level level, String pattern, Object[] arguments) {}
}
