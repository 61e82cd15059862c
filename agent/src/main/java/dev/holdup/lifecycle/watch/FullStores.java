package dev.holdup.lifecycle.watch;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Health;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** Says once of each store that it is full, so that a silent agent is not taken for good news. */
final class FullStores {
  private static final String PREFIX = "UNTRACKED_";

  private final Health health;
  private final Log log;
  private final Set<Health.Count> told = EnumSet.noneOf(Health.Count.class);

  FullStores(Health health, Log log) {
    this.health = health;
    this.log = log;
  }

  void review() {
    health
        .read()
        .counts()
        .forEach(
            (count, value) -> {
              if (value > 0 && count.name().startsWith(PREFIX) && told.add(count)) {
                tell(count.name().substring(PREFIX.length()).toLowerCase(Locale.ROOT));
              }
            });
  }

  private void tell(String what) {
    log.line(
        "the store of "
            + what
            + " is full, so a fault may go unreported; holdup_agent_untracked_total{what=\""
            + what
            + "\"} counts what is missed. Watch less code with exclude=PACKAGE, or use a larger"
            + " heap: stores grow with it, up to a bound");
  }
}
