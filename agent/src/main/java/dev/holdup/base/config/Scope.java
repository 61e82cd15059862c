package dev.holdup.base.config;

import java.util.List;

/**
 * Which application and library code is watched.
 *
 * @param include package or class prefixes; none means all
 * @param exclude prefixes that win over {@code include}
 */
public record Scope(List<String> include, List<String> exclude) {
  public static final Scope ALL = new Scope(List.of(), List.of());

  /** Takes a name as {@code Class.getName()} gives it. Runs in the transformer: no lambdas. */
  public boolean covers(String className) {
    return (include.isEmpty() || matches(include, className)) && !matches(exclude, className);
  }

  private static boolean matches(List<String> prefixes, String className) {
    for (int i = 0; i < prefixes.size(); i++) {
      if (className.startsWith(prefixes.get(i))) {
        return true;
      }
    }
    return false;
  }
}
