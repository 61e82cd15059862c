package dev.holdup.permits;

import dev.holdup.stats.LockStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that lets a limited number through, as the watchdog sees it. Gauges, blame and the
 * detectors know a limit only by this.
 */
public interface Limit {
  LockStats stats();

  /** Whether it has turned out to be no limit, although others of its name may be. */
  default boolean isSignal() {
    return false;
  }

  /** Who holds its permits now, oldest first. */
  List<PermitHolder> holders(long now);

  /** How it stands, and what has happened since the last reading. Null if it is no limit. */
  @Nullable LimitReading read(long now);
}
