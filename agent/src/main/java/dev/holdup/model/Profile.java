package dev.holdup.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Waiting time by call path.
 *
 * @param micros each path has its outermost frame first, and the lock last
 */
public record Profile(Map<List<String>, Long> micros) {
  /** Whose call paths they are. */
  public enum View implements Labelled {
    WAITERS,
    HOLDERS;

    public static Optional<View> named(String label) {
      return Stream.of(values()).filter(view -> view.label().equalsIgnoreCase(label)).findFirst();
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
