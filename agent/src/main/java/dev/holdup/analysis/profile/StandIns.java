package dev.holdup.analysis.profile;

import dev.holdup.state.site.Place;
import dev.holdup.state.site.Site;
import dev.holdup.state.stats.LockStats;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The latest paths that have waited at each line, for the waiters whose own is not known. */
final class StandIns {
  private static final int MOST_SITES = 256;
  private static final int EACH = 16;

  private record WaitSite(String lock, @Nullable Site site) {
    static WaitSite of(LockStats stats, @Nullable Place place) {
      return new WaitSite(stats.name, place == null ? null : place.site);
    }
  }

  /** A waiter's call path, and its endpoint as {@code Class.method}. */
  record Origin(List<String> path, String endpoint) {}

  private final Map<WaitSite, List<Origin>> latest = new HashMap<>();
  private int turn;

  void offer(LockStats stats, @Nullable Place place, Origin origin) {
    if (latest.size() > MOST_SITES) {
      latest.clear();
    }
    List<Origin> paths =
        latest.computeIfAbsent(WaitSite.of(stats, place), any -> new ArrayList<>());
    if (paths.size() == EACH) {
      paths.remove(0);
    }
    paths.add(origin);
  }

  /** They take turns, so that each has about the share that it had. */
  @Nullable Origin next(LockStats stats, @Nullable Place place) {
    List<Origin> paths = latest.get(WaitSite.of(stats, place));
    return paths == null ? null : paths.get(Math.floorMod(turn++, paths.size()));
  }
}
