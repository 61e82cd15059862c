package dev.holdup.state.site;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Health;
import dev.holdup.libraries.JdkCode;
import dev.holdup.state.site.Site.Operation;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives a monitor one name, by whatever route a block reaches it. An object whose class locks
 * {@code this} is named after that class, also where other code reads it from a field or is handed
 * it. That follows from the object's class alone, and not from which code happened to run first.
 */
final class MonitorNames {
  private static final int MOST = Budget.MONITOR_NAMES.entries();

  /**
   * What a block last locked.
   *
   * @param type the monitor's class, or the class that is itself the monitor
   * @param place the block, under the name that such a monitor has
   */
  record Route(String type, boolean literal, Place place) {}

  /** A block under the name of one of the class's own sites, for as long as both are loaded. */
  private record Renamed(Place place, Place block, Registration own) {}

  private final Sites sites;
  private final Health health;
  private final Map<String, Renamed> renamed = new ConcurrentHashMap<>();

  MonitorNames(Sites sites, Health health) {
    this.sites = sites;
    this.health = health;
  }

  /**
   * The block under this monitor's name.
   *
   * @param settled whether the sites of all loaded classes are known
   */
  Place of(Place block, Object monitor, boolean settled) {
    boolean literal = monitor instanceof Class<?>;
    Class<?> type = literal ? (Class<?>) monitor : monitor.getClass();
    Route last = block.route;
    if (last != null
        && last.literal == literal
        && last.type.equals(type.getName())
        && !last.place.isForgotten()) {
      return last.place;
    }
    Registration own = literal ? ownSite(type.getName(), type.getName() + ".class") : ownSite(type);
    Place place = rename(block, own);
    block.route = settled ? new Route(type.getName(), literal, place) : null;
    return place;
  }

  /** The same for a monitor of which at most the name of its class is known. */
  Place of(Place block, @Nullable String type) {
    Route last = block.route;
    if (type == null) {
      return last == null ? block : last.place;
    }
    return last != null && type.equals(last.literal ? Class.class.getName() : last.type)
        ? last.place
        : rename(block, ownSite(type));
  }

  /** A site at which this class locks {@code this}, or null if it has none. */
  @Nullable Registration ownSite(String type) {
    return ownSite(type, type);
  }

  /** In the nearest class that has one. */
  private @Nullable Registration ownSite(Class<?> type) {
    Registration own = null;
    for (Class<?> at = type; at != null && own == null; at = at.getSuperclass()) {
      own = ownSite(at.getName());
    }
    return own;
  }

  /** The JDK's classes give no name: "Hashtable" says less than the field that has one. */
  private @Nullable Registration ownSite(String className, String lock) {
    for (Registration one : sites.of(className)) {
      Operation operation = one.site.operation();
      if ((operation == Operation.METHOD || operation == Operation.BLOCK)
          && one.site.lock().equals(lock)
          && !one.hasEnded()) {
        return JdkCode.isClass(className) ? null : one;
      }
    }
    return null;
  }

  private Place rename(Place block, @Nullable Registration own) {
    if (own == null || block.isForgotten()) {
      return block;
    }
    String key = block.id + " " + own.id;
    Renamed known = renamed.get(key);
    if (known == null && renamed.size() >= MOST) {
      health.add(Health.Count.UNTRACKED_NAMES, 1);
      return block;
    }
    if (known == null) {
      Renamed fresh = new Renamed(block.namedAs(own), block, own);
      Renamed earlier = renamed.putIfAbsent(key, fresh);
      known = earlier == null ? fresh : earlier;
    }
    return known.place;
  }

  void forgetUnloaded() {
    for (Iterator<Renamed> all = renamed.values().iterator(); all.hasNext(); ) {
      Renamed one = all.next();
      if (one.block.isForgotten() || one.own.hasEnded()) {
        all.remove();
        one.place.forget();
      }
    }
  }

  /** The names of the blocks that have been found to lock a monitor with this name. */
  Set<String> replacedBy(String lock) {
    Set<String> names = new HashSet<>();
    for (Renamed one : renamed.values()) {
      if (one.own.site.lock().equals(lock)) {
        names.add(one.block.site.lock());
      }
    }
    return names;
  }
}
