package dev.holdup.pools;

import dev.holdup.adapters.PoolAdapter;
import dev.holdup.adapters.UnknownShape;
import dev.holdup.adapters.Usage;
import dev.holdup.clock.Clock;
import dev.holdup.clock.RateLimit;
import dev.holdup.config.LockOptions;
import dev.holdup.hooks.Hooks;
import dev.holdup.jdk.IdentityTable;
import dev.holdup.library.KnownLibraries;
import dev.holdup.model.Budget;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.Room;
import dev.holdup.model.UserText;
import dev.holdup.permits.LimitReading;
import dev.holdup.site.Places;
import dev.holdup.site.SiteFinder;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every pool that is tracked, and what they have lent. It gives each pool its name. */
public final class PoolTable {
  /** So that one name's short-lived instances leave room for the others. */
  private static final int MOST_OF_A_NAME = Budget.POOLS.entries() / 4;

  public final PendingTable pending;
  public final GivenNames names = new GivenNames();
  public final ClosedPools closed = new ClosedPools();

  final IdentityTable<Item> items = new IdentityTable<>(new Room(Budget.BORROWED_OBJECTS));
  final Places places;
  final Clock clock;
  final Health health;

  private final IdentityTable<WatchedPool> pools = new IdentityTable<>(new Room(Budget.POOLS));
  private final IdentityTable<Unnamed> unnamed = new IdentityTable<>(new Room(Budget.POOLS));
  private final Map<LockStats, AtomicInteger> instances = new ConcurrentHashMap<>();
  private final RateLimit walks = new RateLimit(2000, 4000);
  private final StatsTable stats;
  private final SiteFinder finder;
  private volatile boolean attached;

  public PoolTable(StatsTable stats, Places places, SiteFinder finder, Clock clock, Health health) {
    this.stats = stats;
    this.places = places;
    this.finder = finder;
    this.clock = clock;
    this.health = health;
    pending = new PendingTable(health);
  }

  /** Pools may have lent what no hook has seen. */
  public void markAttached() {
    attached = true;
  }

  public boolean isAttached() {
    return attached;
  }

  public boolean isEmpty() {
    return pools.size() == 0;
  }

  public List<WatchedPool> list() {
    return pools.list();
  }

  public @Nullable WatchedPool find(PoolAdapter adapter, Object pool) {
    return pools.find(pool, adapter);
  }

  public @Nullable Item item(PoolAdapter adapter, @Nullable Object lent) {
    return lent == null ? null : items.find(lent, adapter);
  }

  /** For the hook in a pool's constructor. One that is left out here is named at its first use. */
  public void created(PoolAdapter adapter, Object pool) {
    if (!unnamed.isFull() && walks.take(Hooks.tick)) {
      Creator creator = Creator.find(adapter, pool, true, names.bean());
      unnamed.add(new Unnamed(pool, adapter, creator, names.owner(), adapter.startsAsSignal(pool)));
    }
  }

  /** For a hook, on the first use of a pool. Null if it cannot be tracked. */
  public @Nullable WatchedPool used(PoolAdapter adapter, Object pool) {
    Unnamed made = unnamed.find(pool, adapter);
    if (made != null) {
      return add(made, pool);
    }
    String own = adapter.name(pool);
    if (own != null || !walks.take(Hooks.tick)) {
      return own == null ? null : add(adapter, pool, own, false);
    }
    return add(
        new Unnamed(pool, adapter, Creator.find(adapter, pool, false, null), null, false), pool);
  }

  /** For a pool that is older than the agent, with the name under which it was found. */
  public void found(PoolAdapter adapter, Object pool, String field) {
    Usage usage = read(adapter, pool, null);
    if (usage != null
        && (usage.limit() != Usage.UNLIMITED || usage.used() > 0 || adapter.isDeclared())) {
      String own = adapter.name(pool);
      add(adapter, pool, own != null ? own : field, false);
    }
  }

  private @Nullable WatchedPool add(Unnamed made, Object pool) {
    String name = made.adapter.name(pool);
    name = name != null || made.given == null ? name : made.given.name();
    if (name == null) {
      name = made.creator != null ? made.creator.name(finder, places) : pool.getClass().getName();
    }
    WatchedPool added = add(made.adapter, pool, name, made.signal);
    unnamed.remove(made);
    return added;
  }

  @SuppressWarnings("ReferenceEquality") // Entries are identities.
  private @Nullable WatchedPool add(
      PoolAdapter adapter, Object pool, String name, boolean startedAsSignal) {
    // Reading it shows now, before anything is booked, whether it is of a known version.
    if (read(adapter, pool, Usage.of(0, 0)) == null) {
      return null;
    }
    LockStats its = stats.retain(UserText.cut(name), Kind.POOL, true);
    LockOptions.Role role = its.options.role();
    boolean signal =
        role == null
            ? startedAsSignal || KnownLibraries.isSignal(name)
            : role == LockOptions.Role.SIGNAL;
    instances.putIfAbsent(its, new AtomicInteger());
    AtomicInteger count = instances.getOrDefault(its, new AtomicInteger());
    WatchedPool fresh =
        count.incrementAndGet() > MOST_OF_A_NAME
            ? null
            : new WatchedPool(pool, adapter, its, signal, this);
    WatchedPool added = fresh == null ? null : pools.add(fresh);
    if (added == null || added != fresh) {
      health.add(Health.Count.UNTRACKED_POOLS, added == null ? 1 : 0);
      leave(its);
    } else if (!its.options.ignore()) {
      its.use(!signal);
      its.limits(!signal);
    }
    return added;
  }

  private void leave(LockStats its) {
    instances.getOrDefault(its, new AtomicInteger()).decrementAndGet();
    its.release();
  }

  /** Null if the pool is closed, or cannot be read. */
  static @Nullable Usage read(PoolAdapter adapter, Object pool, @Nullable Usage ifChanging) {
    try {
      return adapter.read(pool);
    } catch (ConcurrentModificationException e) {
      return ifChanging;
    } catch (UnknownShape e) {
      adapter.cannotRead(e);
      return null;
    }
  }

  /** The watchdog's turn: reads every pool, and forgets those that are closed or collected. */
  public void readAll(long now, Consumer<LimitReading> action) {
    unnamed.forEach(this::nameIfLimited);
    pools.forEach(
        pool -> {
          LimitReading reading = pool.read(now);
          if (reading == null) {
            pools.remove(pool);
            closed.add(pool);
            leave(pool.stats());
          } else if (!pool.signal && !pool.stats().options.ignore()) {
            action.accept(reading);
          }
        });
    instances.keySet().removeIf(LockStats::isForgotten);
  }

  /** A limit has its series before its first use. */
  private void nameIfLimited(Unnamed made) {
    Object pool = made.get();
    Usage usage = pool == null ? null : read(made.adapter, pool, Usage.of(Usage.UNLIMITED, 0));
    if (pool == null || usage == null) {
      unnamed.remove(made);
    } else if (usage.limit() != Usage.UNLIMITED && (made.given == null || !made.given.isToCome())) {
      add(made, pool);
    }
  }
}
