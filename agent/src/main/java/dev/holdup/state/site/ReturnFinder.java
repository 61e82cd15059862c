package dev.holdup.state.site;

import dev.holdup.base.model.Kind;

/** Reads from class files whether code has a call that gives back a permit, an object or a lock. */
public interface ReturnFinder {
  /**
   * What is to be given back.
   *
   * @param project the application's outermost package, as in {@code com.acme} or {@code shop}
   */
  record Wanted(Kind kind, String project) {
    /** A package's first name is no longer than this if it is a domain, such as {@code com}. */
    private static final int LONGEST_DOMAIN = 3;

    /** For what the application has acquired at this site. */
    public static Wanted at(StackTraceElement site, Kind kind) {
      return new Wanted(kind, projectOf(site.getClassName()));
    }

    /** Only calls into the application's own classes are followed. */
    public boolean isOwn(String className) {
      return projectOf(className).equals(project);
    }

    private static String projectOf(String className) {
      int first = className.indexOf('.');
      int second = className.indexOf('.', first + 1);
      int end = first > LONGEST_DOMAIN || second < 0 ? first : second;
      return className.substring(0, Math.max(0, end));
    }
  }

  /** Whether a running method has such a call ahead of it, or in a handler around its line. */
  boolean returnsLater(StackTraceElement frame, Wanted wanted);

  /**
   * The same for a method that has acquired nothing above its line, which that call would be for.
   */
  boolean releasesWithoutAcquiring(StackTraceElement frame, Wanted wanted);

  /**
   * Whether a running method stands in a {@code try} that began after this line and has a finally.
   */
  boolean hasFinallySince(StackTraceElement frame, int line);

  /**
   * Whether a running method, from its line on, calls an object that has such a call in its method
   * of this name.
   */
  boolean entrustsTo(String cleaner, StackTraceElement frame, Wanted wanted);

  /** Whether a method makes a lambda or a task that has such a call. */
  boolean makesCallback(StackTraceElement frame, Wanted wanted);
}
