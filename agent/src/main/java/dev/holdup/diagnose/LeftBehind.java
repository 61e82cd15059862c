package dev.holdup.diagnose;

import dev.holdup.state.Holder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The permits that no call on their own threads is going to return. */
public final class LeftBehind {
  private record Id(@Nullable ThreadState thread, @Nullable LockStats stats, long since) {
    static Id of(Holder holder) {
      return new Id(holder.thread(), holder.stats(), holder.since());
    }
  }

  private final Set<Id> holds = new HashSet<>();

  void add(Holder holder) {
    holds.add(Id.of(holder));
  }

  void clear() {
    holds.clear();
  }

  public boolean has(Holder holder) {
    return holds.contains(Id.of(holder));
  }
}
