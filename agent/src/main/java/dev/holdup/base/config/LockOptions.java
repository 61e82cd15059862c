package dev.holdup.base.config;

import dev.holdup.base.model.FindingType;
import dev.holdup.base.model.Labelled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user said about one lock. Null means that nothing was said.
 *
 * @param resize methods as {@code Class.method}
 */
public record LockOptions(
    @Nullable Long limit,
    @Nullable Role role,
    @Nullable Duration leak,
    @Nullable String alias,
    List<String> resize,
    Set<FindingType> mute,
    boolean ignore) {

  public static final LockOptions NONE =
      new LockOptions(null, null, null, null, List.of(), Set.of(), false);

  /** Whether a semaphore's permits are held and returned, or only sent. */
  public enum Role implements Labelled {
    LIMIT,
    SIGNAL
  }

  /** These options with those of their alias. A single value of these wins, and lists add up. */
  public LockOptions over(LockOptions ofAlias) {
    List<String> methods = new ArrayList<>(resize);
    methods.addAll(ofAlias.resize);
    Set<FindingType> muted = new HashSet<>(mute);
    muted.addAll(ofAlias.mute);
    return new LockOptions(
        limit != null ? limit : ofAlias.limit,
        role != null ? role : ofAlias.role,
        leak != null ? leak : ofAlias.leak,
        alias,
        methods,
        muted,
        ignore || ofAlias.ignore);
  }

  public boolean silences(FindingType type) {
    return ignore || mute.contains(type);
  }

  /** One per-lock setting as a line to paste into the config file. */
  public static String line(String lock, String key, String value) {
    return "lock." + lock.replaceAll("[\\\\:= ]", "\\\\$0") + '.' + key + '=' + value;
  }
}
