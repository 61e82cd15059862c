package dev.holdup.stats;

import dev.holdup.config.LockOptions;
import dev.holdup.config.Tuning;
import dev.holdup.model.Kind;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Every name seen, with the user's options for it applied. */
public final class StatsTable {
  /** The name that stands for all that have no room of their own. */
  public static final String OTHER = "other";

  private static final int MOST_NAMES = 10_000;

  private final Tuning tuning;
  private final Map<String, LockStats> byName = new ConcurrentHashMap<>();
  private final Queue<LockStats> inOrder = new ConcurrentLinkedQueue<>();

  public StatsTable(Tuning tuning) {
    this.tuning = tuning;
  }

  public LockStats named(String name, Kind kind) {
    LockOptions options = options(name);
    String alias = options.alias();
    String shown = alias == null || options.ignore() ? name : alias;
    String id = kind.ordinal() + shown;
    LockStats known = byName.get(id);
    if (known != null) {
      return known;
    }
    if (byName.size() >= MOST_NAMES && !name.equals(OTHER) && !tuning.locks().containsKey(name)) {
      return named(OTHER, kind);
    }
    Duration leak = options.leak();
    LockStats fresh =
        new LockStats(shown, name, kind, options, (leak == null ? tuning.leak() : leak).toNanos());
    known = byName.putIfAbsent(id, fresh);
    if (known != null) {
      return known;
    }
    inOrder.add(fresh);
    return fresh;
  }

  /** The totals of this name, if it has any yet. */
  public @Nullable LockStats peek(String name, Kind kind) {
    String alias = options(name).alias();
    return byName.get(kind.ordinal() + (alias == null ? name : alias));
  }

  /** The options written under this name, and then those written under its alias. */
  public LockOptions options(String name) {
    LockOptions own = tuning.locks().getOrDefault(name, LockOptions.NONE);
    LockOptions aliased = own.alias() == null ? null : tuning.locks().get(own.alias());
    if (aliased == null) {
      return own;
    }
    return new LockOptions(
        own.limit() != null ? own.limit() : aliased.limit(),
        own.role() != null ? own.role() : aliased.role(),
        own.leak() != null ? own.leak() : aliased.leak(),
        own.alias(),
        own.resize().isEmpty() ? aliased.resize() : own.resize(),
        own.mute().isEmpty() ? aliased.mute() : own.mute(),
        own.ignore() || aliased.ignore());
  }

  /** Totals that are never published. */
  public static LockStats unlisted(Kind kind) {
    return new LockStats(OTHER, OTHER, kind, LockOptions.NONE, Long.MAX_VALUE);
  }

  /** In the order in which they were first seen. */
  public Collection<LockStats> all() {
    return inOrder;
  }
}
