package dev.holdup.stats;

/**
 * The bound of a store that generated classes can fill. They are unloaded only when the collector
 * gets round to it, so the last quarter is a reserve for the application's lasting code.
 */
public record Room(int most) {
  /** Whether one more fits beside this many. */
  public boolean admits(int size, boolean lasting) {
    return size < (lasting ? most : most - most / 4);
  }
}
