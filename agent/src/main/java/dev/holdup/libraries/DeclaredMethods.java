package dev.holdup.libraries;

import java.util.HashSet;
import java.util.Set;

/**
 * The methods of the pools that the options declare. They borrow on their caller's behalf, as a
 * known library does. Each attach has its own copy of this class.
 */
public final class DeclaredMethods {
  private static volatile Set<String> methods = Set.of();

  private static volatile Set<String> releases = Set.of();

  private DeclaredMethods() {}

  /** Sets the declared methods, each written as {@code Class.method}. */
  public static void set(Set<String> acquire, Set<String> release) {
    Set<String> all = new HashSet<>(acquire);
    all.addAll(release);
    methods = Set.copyOf(all);
    releases = Set.copyOf(release);
  }

  public static boolean isRelease(String method) {
    return releases.contains(method);
  }

  /**
   * The index of the caller of the outermost declared method, or {@code first} if none is there.
   */
  public static int firstOutside(StackTraceElement[] frames, int first) {
    Set<String> declared = methods;
    for (int i = frames.length - 2; i >= first && !declared.isEmpty(); i--) {
      if (declared.contains(frames[i].getClassName() + '.' + frames[i].getMethodName())) {
        return i + 1;
      }
    }
    return first;
  }
}
