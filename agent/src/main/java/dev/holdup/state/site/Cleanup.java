package dev.holdup.state.site;

import java.util.Set;

/**
 * Whether a running method is going to give back a permit or a borrowed object, as its class file
 * shows.
 *
 * @param several whether it can give back more than one: in a loop, or with {@code release(n)}
 */
public record Cleanup(Level level, boolean several) {
  public static final Cleanup NONE = new Cleanup(Level.NONE, false);
  public static final Cleanup UNKNOWN = new Cleanup(Level.UNKNOWN, false);

  /** From the least sure to the surest. */
  public enum Level {
    NONE,
    /** Its class file cannot be read. */
    UNKNOWN,
    /** It has no such call ahead, but is still working with the object. */
    IN_USE,
    /** It has such a call ahead. */
    LATER,
    /** It is inside a {@code try} that began after the acquire, and whose handler has one. */
    ALWAYS
  }

  /**
   * What is asked about.
   *
   * @param releaseLines the lines of the method that are known to release this very limit
   * @param bySession whether a session or a transaction has borrowed the object when it first
   *     needed it, and returns it when it is closed
   */
  public record Question(Divergence divergence, Set<Integer> releaseLines, boolean bySession) {}

  public boolean isAtLeast(Level least) {
    return level.compareTo(least) >= 0;
  }

  public Cleanup or(Cleanup other) {
    return new Cleanup(isAtLeast(other.level) ? level : other.level, several || other.several);
  }
}
