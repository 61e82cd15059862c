package dev.holdup.state.site;

import dev.holdup.base.model.Health;
import dev.holdup.libraries.JdkCode;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.stats.StatsTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a place by the id that rewritten code passes, or by a frame where it passes none. */
public final class Places {

  public final Sites sites;
  private final StatsTable stats;
  private final Health health;
  private final MonitorNames monitors;
  private volatile boolean complete;

  public Places(Sites sites, StatsTable stats, Health health) {
    this.sites = sites;
    this.stats = stats;
    this.health = health;
    this.monitors = new MonitorNames(sites, health);
  }

  /** False while classes are still being rewritten, when a frame's site may not be known yet. */
  public boolean areComplete() {
    return complete;
  }

  public void markComplete() {
    complete = true;
  }

  /** Null for no site, for a site of an earlier attach, and for one of an unloaded class. */
  public @Nullable Place get(int id) {
    Registration registration = sites.registration(id);
    return registration == null ? null : registration.place(stats);
  }

  /** A monitor's site, under the name that this monitor has by any route. */
  public Place locking(Place place, @Nullable Object monitor) {
    return place.renamable && monitor != null ? monitors.of(place, monitor, complete) : place;
  }

  /** The same for a monitor that is known by the name of its class, or not at all. */
  public Place lockingOneOf(Place place, @Nullable String type) {
    return place.renamable ? monitors.of(place, type) : place;
  }

  /** A place with the name that all monitors of this class have. Null if they have none. */
  public @Nullable Place namesakeOf(String type) {
    Registration own = monitors.ownSite(type);
    return own == null ? null : own.place(stats);
  }

  /**
   * The names that the sites of this lock have in their code: its own, and any that it replaces.
   */
  public Set<String> siteNames(String lock) {
    Set<String> names = monitors.replacedBy(lock);
    names.add(lock);
    return names;
  }

  /** For the watchdog: forgets the sites of the classes that have been unloaded. */
  public void forgetUnloaded() {
    sites.forgetUnloaded();
    monitors.forgetUnloaded();
  }

  /** The places of one operation in the methods of the frame's name. */
  public List<Place> in(StackTraceElement frame, Operation operation) {
    List<Place> found = new ArrayList<>();
    for (int id : sites.in(frame.getClassName(), frame.getMethodName())) {
      Place place = get(id);
      if (place != null && place.site.operation() == operation && place.site.bci() != Site.UNSEEN) {
        found.add(place);
      }
    }
    return found;
  }

  /** Whether the place's method has no unlock, so that the lock is its caller's to give back. */
  public boolean leavesLocked(Place place) {
    Boolean known = place.leavesLocked;
    if (known == null) {
      known = in(place.frame(), Operation.UNLOCK).isEmpty();
      place.leavesLocked = known;
    }
    return known;
  }

  /**
   * The place of a call in this frame. A frame that was running during an attach has lost its line
   * and kept its bytecode index; pass -1 where that is not known.
   *
   * @param type the frame's class, if more than its name is known
   */
  public @Nullable Place at(
      StackTraceElement frame, @Nullable Class<?> type, int bci, Operation operation) {
    List<Place> candidates = in(frame, operation);
    int line = frame.getLineNumber();
    Place onLine = null;
    for (Place place : candidates) {
      boolean sameLine = line >= 0 && place.site.line() == line;
      if (place.site.bci() == bci && (line < 0 || sameLine)) {
        return place;
      }
      onLine = onLine == null && sameLine ? place : onLine;
    }
    if (onLine != null) {
      return onLine;
    }
    // A frame that still runs an earlier attach's code has neither the line nor the original index.
    return line < 0 && nameOneLock(candidates)
        ? candidates.get(0)
        : unnamed(frame, type, operation);
  }

  private static boolean nameOneLock(List<Place> places) {
    for (Place place : places) {
      if (!place.site.lock().equals(places.get(0).site.lock())) {
        return false;
      }
    }
    return !places.isEmpty();
  }

  /** A place for a frame in which no site is known, named after its method. */
  public @Nullable Place unnamed(
      StackTraceElement frame, @Nullable Class<?> type, Operation operation) {
    String function = function(frame);
    Site site =
        new Site(
            operation,
            function + "()",
            false,
            frame.getClassName(),
            frame.getMethodName(),
            "",
            function,
            frame.getFileName(),
            frame.getLineNumber(),
            Site.UNSEEN,
            Site.Resize.NEVER,
            null);
    if (type != null) {
      return add(site, type.getClassLoader());
    }
    return JdkCode.isClass(site.className()) ? add(site, null) : new Place(site, stats);
  }

  /** The place of a site that no rewritten code announces. Null if there is no room for it. */
  public @Nullable Place add(Site site, @Nullable ClassLoader loader) {
    int id = sites.register(site, sites.definer(loader));
    if (id == Sites.NONE) {
      health.add(Health.Count.UNTRACKED_SITES, 1);
    }
    return get(id);
  }

  /** The frame's method as {@code Class.method}, a lambda's being the one that encloses it. */
  public String function(StackTraceElement frame) {
    for (int id : sites.in(frame.getClassName(), frame.getMethodName())) {
      Site site = sites.get(id);
      if (site != null) {
        return site.function();
      }
    }
    String method = frame.getMethodName();
    int counter = method.lastIndexOf('$');
    if (method.startsWith("lambda$") && counter > "lambda$".length()) {
      method = method.substring("lambda$".length(), counter);
    }
    return frame.getClassName() + '.' + method;
  }
}
