package dev.holdup.base.config;

import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Warns once about each {@code lock.NAME} that differs from a real lock's name only in letter case.
 *
 * <p>The settings are not applied to that lock. A class may have both a {@code lock} and a {@code
 * LOCK}, and the one that was meant may not have been used yet: a limit meant for it would be a
 * false alarm on the other, and a mute would hide a true one.
 *
 * <p>The line comes when the lock first shows in a finding, a scrape or a report, or else at exit.
 */
public final class MiscasedNames {
  private final Map<String, LockOptions> configured;
  private final Map<String, LockOptions> unmatched;
  private final Consumer<String> problems;

  public MiscasedNames(Tuning tuning, Consumer<String> problems) {
    this.configured = tuning.locks();
    this.unmatched = new HashMap<>(configured);
    this.problems = problems;
  }

  /**
   * Compares the configured names with these, which are as users see them: an alias where there is
   * one.
   */
  public synchronized void check(Collection<String> shown) {
    for (Iterator<Map.Entry<String, LockOptions>> each = unmatched.entrySet().iterator();
        each.hasNext(); ) {
      Map.Entry<String, LockOptions> lock = each.next();
      String alias = lock.getValue().alias();
      if (shown.contains(lock.getKey())
          || (alias != null && shown.contains(alias))
          || tellOfNearMiss(lock.getKey(), shown)) {
        each.remove();
      }
    }
  }

  private boolean tellOfNearMiss(String written, Collection<String> shown) {
    for (String name : shown) {
      if (name.equalsIgnoreCase(written) && !configured.containsKey(name)) {
        problems.accept(
            "the options for lock."
                + Setting.brief(written)
                + " do not apply to "
                + name
                + ", because letter case counts in a lock's name; if that lock is meant, write "
                + LockOptions.line(name, "KEY", "VALUE"));
        return true;
      }
    }
    return false;
  }
}
