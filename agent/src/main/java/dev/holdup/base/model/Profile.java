package dev.holdup.base.model;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Waiting time by call path.
 *
 * @param micros each path has its outermost frame first, and the lock last
 */
public record Profile(Map<List<String>, Long> micros) {
  /** Whether the paths are those of the threads that waited, or of those that made them wait. */
  public enum View implements Labelled {
    WAITERS,
    HOLDERS;

    public static Optional<View> named(String label) {
      return Labelled.find(values(), label.toLowerCase(Locale.ROOT));
    }
  }

  /** The longest period that can be asked for, in seconds. */
  public static final int LONGEST = 3600;

  /** What has been added since an earlier reading of the same view. */
  public Profile since(Profile earlier) {
    Map<List<String>, Long> more = new HashMap<>(micros);
    more.replaceAll((path, now) -> now - earlier.micros.getOrDefault(path, 0L));
    more.values().removeIf(added -> added <= 0);
    return new Profile(more);
  }
}
