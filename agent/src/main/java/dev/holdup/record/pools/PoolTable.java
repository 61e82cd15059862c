package dev.holdup.record.pools;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.budget.Rate;
import dev.holdup.base.budget.RateLimit;
import dev.holdup.base.budget.Room;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.jdk.WeakTable;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.UserText;
import dev.holdup.hooks.Hooks;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.adapter.KeyLimits;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolAdapter.Quirk;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.libraries.adapter.Usage;
import dev.holdup.record.limit.LimitReading;
import dev.holdup.record.limit.Registry;
import dev.holdup.record.limit.Retries;
import dev.holdup.state.names.Creator;
import dev.holdup.state.names.Names;
import dev.holdup.state.site.Places;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.Role;
import dev.holdup.state.stats.StatsTable;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Every pool that is tracked, and what they have lent. It gives each pool its name. */
public final class PoolTable {

  public final PendingBorrows pending;
  public final GivenNames names = new GivenNames();
  public final ClosedPools closed = new ClosedPools();
  public final Assemblies assemblies = new Assemblies();

  final WeakTable<Object, LentItem> items = new WeakTable<>(new Room(Budget.BORROWED_OBJECTS));
  final Places places;
  final Clock clock;
  final Health health;
  final Retries retries;

  private final Registry<PoolLimit> pools = new Registry<>(Budget.POOLS, 4);
  private final WeakTable<Object, UnnamedPool> unnamed = new WeakTable<>(new Room(Budget.POOLS));

  private final RateLimit walks = Rate.WALKS_FOR_POOLS.limit();
  private final StatsTable stats;
  private final Names resolver;
  private volatile boolean attached;

  public PoolTable(
      StatsTable stats,
      Places places,
      Names resolver,
      Clock clock,
      Health health,
      Retries retries) {
    this.stats = stats;
    this.places = places;
    this.resolver = resolver;
    this.clock = clock;
    this.health = health;
    this.retries = retries;
    pending = new PendingBorrows(health);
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

  public List<PoolLimit> list() {
    return pools.list();
  }

  public @Nullable PoolLimit find(PoolAdapter adapter, Object pool) {
    return pools.find(pool, adapter);
  }

  public @Nullable LentItem item(PoolAdapter adapter, @Nullable Object lent) {
    return lent == null ? null : items.find(lent, adapter);
  }

  /** For the hook in a pool's constructor. One that is left out here is named at its first use. */
  public void created(PoolAdapter adapter, Object pool) {
    // Several clients may be made around one pool, which the first of them names.
    boolean known = find(adapter, pool) != null || unnamed.find(pool, adapter) != null;
    if (!known && !unnamed.isFull() && walks.take(Hooks.tick)) {
      Creator creator = Creator.find(adapter, pool, true, names.bean());
      unnamed.add(
          new UnnamedPool(pool, adapter, creator, names.owner(), adapter.startsAsSignal(pool)));
    }
  }

  /** For a hook, on the first use of a pool. Null if it cannot be tracked. */
  public @Nullable PoolLimit used(PoolAdapter adapter, Object pool) {
    UnnamedPool made = unnamed.find(pool, adapter);
    if (made != null) {
      return add(made, pool);
    }
    String own = adapter.name(pool);
    if (own != null || !walks.take(Hooks.tick)) {
      return own == null ? null : add(adapter, pool, own, false);
    }
    return add(
        new UnnamedPool(pool, adapter, Creator.find(adapter, pool, false, null), null, false),
        pool);
  }

  /** For a pool that is older than the agent, with the name under which it was found. */
  public void found(PoolAdapter adapter, Object pool, String field) {
    Usage usage = read(adapter, pool, null);
    if (usage != null
        && (usage.limit() != Usage.UNLIMITED || usage.used() > 0 || adapter.has(Quirk.DECLARED))) {
      String own = adapter.name(pool);
      add(adapter, pool, own != null ? own : field, false);
    }
  }

  private @Nullable PoolLimit add(UnnamedPool made, Object pool) {
    String name = made.adapter.name(pool);
    name = name != null || made.given == null ? name : made.given.name();
    if (name == null) {
      name = made.creator != null ? resolver.of(made.creator) : pool.getClass().getName();
    }
    PoolLimit added = add(made.adapter, pool, name, made.signal);
    unnamed.remove(made);
    return added;
  }

  private @Nullable PoolLimit add(
      PoolAdapter adapter, Object pool, String name, boolean startedAsSignal) {
    // Reading it now, before any loan is recorded, shows whether it is of a known version.
    Usage usage = read(adapter, pool, Usage.of(Usage.UNLIMITED, 0));
    if (usage == null) {
      return null;
    }
    LockStats its = stats.retain(UserText.cut(name), Kind.POOL, true);
    its.terms(adapter.terms());
    LockOptions.Role role = its.options.role();
    boolean signal =
        role == null
            ? startedAsSignal || KnownLibraries.isSignal(name)
            : role == LockOptions.Role.SIGNAL;
    Role use = its.options.ignore() ? Role.IGNORED : signal ? Role.SIGNAL : Role.HELD;
    PoolLimit added = pools.add(new PoolLimit(pool, adapter, its, use, usage, this));
    its.release();
    if (added == null) {
      health.add(Health.Count.UNTRACKED_POOLS, 1);
    } else if (use.isCounted()) {
      its.use(!signal);
    }
    return added;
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

  /** Null if the pool has no keys, or cannot be read. */
  static @Nullable KeyLimits keyLimits(
      PoolAdapter adapter, Object pool, @Nullable KeyLimits ifChanging) {
    try {
      return adapter.keyLimits(pool);
    } catch (ConcurrentModificationException e) {
      return ifChanging;
    } catch (UnknownShape e) {
      adapter.cannotRead(e);
      return null;
    }
  }

  /** For the watchdog: reads every pool, and forgets those that are closed or collected. */
  public void readAll(long now, Consumer<LimitReading> action) {
    unnamed.forEach(this::nameIfLimited);
    assemblies.review(now);
    pools.forEach(
        pool -> {
          LimitReading reading = pool.read(now);
          if (reading == null) {
            pools.remove(pool);
            closed.add(pool);
          } else if (pool.role().hasHolds()) {
            action.accept(reading);
          }
        });
  }

  /** A limit has its series before its first use. */
  private void nameIfLimited(UnnamedPool made) {
    Object pool = made.get();
    Usage usage = pool == null ? null : read(made.adapter, pool, Usage.of(Usage.UNLIMITED, 0));
    if (pool == null || usage == null) {
      unnamed.remove(made);
    } else if (usage.limit() != Usage.UNLIMITED && (made.given == null || !made.given.isToCome())) {
      add(made, pool);
    }
  }
}
