package dev.holdup.state.stats;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Room;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Every name in use, with the user's options for it applied. Names that share an alias each have
 * their own totals and options, and are added up only in their series.
 */
public final class StatsTable {
  /** The name that stands for all that have no room of their own. */
  public static final String OTHER = "other";

  public final Tuning tuning;
  private final Health health;
  private final Room room;
  private final Set<String> aliases = new HashSet<>();
  private final Map<String, LockStats> byName = new ConcurrentHashMap<>();
  private final Queue<LockStats> inOrder = new ConcurrentLinkedQueue<>();

  private volatile boolean exact;

  public StatsTable(Tuning tuning, Health health) {
    this(tuning, health, new Room(Budget.LOCK_NAMES));
  }

  StatsTable(Tuning tuning, Health health, Room room) {
    this.tuning = tuning;
    this.health = health;
    this.room = room;
    for (LockOptions options : tuning.locks().values()) {
      if (options.alias() != null) {
        aliases.add(options.alias());
      }
    }
  }

  /**
   * The totals of this name, kept until they are {@link LockStats#release released}.
   *
   * @param lasting whether it may use the {@link Room reserve}
   */
  public LockStats retain(String name, Kind kind, boolean lasting) {
    LockStats stats = named(name, kind, lasting);
    while (!stats.retain()) {
      byName.remove(id(stats.key, kind), stats);
      stats = named(name, kind, lasting);
    }
    if (lasting) {
      stats.markLasting();
    }
    return stats;
  }

  /** The totals of this name, which are forgotten once nothing holds the lock or waits for it. */
  public LockStats named(String name, Kind kind) {
    return named(name, kind, false);
  }

  private LockStats named(String name, Kind kind, boolean lasting) {
    String id = id(name, kind);
    LockStats known = byName.get(id);
    if (known != null) {
      return known;
    }
    if (!room.admits(byName.size(), lasting) && !name.equals(OTHER) && !isConfigured(name)) {
      health.add(Health.Count.UNTRACKED_NAMES, 1);
      return named(OTHER, kind);
    }
    LockOptions options = options(name);
    String alias = options.alias();
    String shown = alias == null || options.ignore() ? name : alias;
    Duration leak = options.leak();
    LockStats fresh =
        new LockStats(shown, name, kind, options, (leak == null ? tuning.leak() : leak).toNanos());
    known = byName.putIfAbsent(id, fresh);
    if (known != null) {
      return known;
    }
    inOrder.add(fresh);
    if (exact) {
      fresh.stopSampling();
    }
    return fresh;
  }

  /** See {@link LockStats#stopSampling}. It holds for later names too. */
  public void stopSampling() {
    exact = true;
    inOrder.forEach(LockStats::stopSampling);
  }

  private static String id(String name, Kind kind) {
    return kind.ordinal() + name;
  }

  /** For the watchdog: forgets those of these names that nothing has retained, and returns them. */
  public List<LockStats> forget(List<LockStats> unused) {
    List<LockStats> gone = new ArrayList<>();
    for (LockStats stats : unused) {
      if (stats.forget()) {
        byName.remove(id(stats.key, stats.kind), stats);
        gone.add(stats);
      }
    }
    if (!gone.isEmpty()) {
      inOrder.removeIf(LockStats::isForgotten);
      room.shrinkTo(byName.size());
    }
    return gone;
  }

  /** Whether the user has written any option under this name. */
  public boolean hasOptions(String name) {
    return tuning.locks().containsKey(name);
  }

  /** Whether an option names it, either as its lock or as another lock's alias. */
  public boolean isConfigured(String name) {
    return hasOptions(name) || aliases.contains(name);
  }

  /** The totals of this name, if it has any yet. */
  public @Nullable LockStats peek(String name, Kind kind) {
    return byName.get(id(name, kind));
  }

  /** The options written under this name, and then those written under its alias. */
  public LockOptions options(String name) {
    LockOptions own = tuning.locks().getOrDefault(name, LockOptions.NONE);
    LockOptions aliased = own.alias() == null ? null : tuning.locks().get(own.alias());
    return aliased == null ? own : own.over(aliased);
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
