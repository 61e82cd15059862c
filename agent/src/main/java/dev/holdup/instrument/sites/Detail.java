package dev.holdup.instrument.sites;

import dev.holdup.libraries.Application;
import dev.holdup.state.site.Site;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Decides which code of a lock that cannot leak gets hooks: that of monitors, and of locks that
 * their methods are {@link SureUnlock sure to unlock}. Hooks in such code cost a service little
 * time themselves, but much in how the JIT compiles it. So the application's code has them to begin
 * with and a library's does not, until the watchdog says otherwise for a lock.
 *
 * <p>The transformer asks this, so it links no lambda.
 */
public final class Detail {
  /** The locks that options name. */
  private final Set<String> configured;

  private volatile Map<String, Boolean> decided = Map.of();
  private volatile boolean full;

  public Detail(boolean full, Set<String> configured) {
    this.full = full;
    this.configured = configured;
    decide(Map.of());
  }

  /** From now on all code has hooks. Returns whether that is a change. */
  public boolean makeFull() {
    boolean changes = !full;
    full = true;
    return changes;
  }

  /** Replaces all earlier decisions. */
  public void decide(Map<String, Boolean> hooked) {
    Map<String, Boolean> all = new HashMap<>(hooked);
    for (String lock : configured) {
      all.put(lock, true);
    }
    decided = all;
  }

  /** Whether this site, which cannot leak, should have hooks. */
  public boolean hooks(Site site) {
    Boolean hooked = decided.get(site.lock());
    return full || (hooked != null ? hooked : Application.contains(site.className()));
  }

  /** Whether all of the class's sites have hooks, unless the watchdog has said otherwise. */
  public boolean hooksAll(String className) {
    return full || Application.contains(className);
  }

  /**
   * Whether any monitor in this class may need hooks. Most of a library's classes are never read to
   * find out. Those in the package of a lock that has hooks are, since they may share it.
   */
  public boolean mayHook(String className) {
    if (hooksAll(className)) {
      return true;
    }
    String itsPackage = className.substring(0, className.lastIndexOf('.') + 1);
    for (Map.Entry<String, Boolean> lock : decided.entrySet()) {
      if (lock.getValue() && lock.getKey().startsWith(itsPackage)) {
        return true;
      }
    }
    return false;
  }
}
