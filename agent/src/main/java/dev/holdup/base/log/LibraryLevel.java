package dev.holdup.base.log;

/**
 * What the agent's libraries get in place of the JDK's logging levels, so that they also run where
 * the module {@code java.logging} is missing. The build renames the type, in {@link LibraryLogger}
 * too.
 */
public enum LibraryLevel {
  SEVERE,
  WARNING,
  INFO,
  FINE,
  FINEST
}
