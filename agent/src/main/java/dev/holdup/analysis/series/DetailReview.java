package dev.holdup.analysis.series;

import dev.holdup.base.clock.Clock;
import dev.holdup.scan.graph.Resource;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.scan.jvm.StackCache;
import dev.holdup.state.site.Places;
import dev.holdup.state.site.Rewriting;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.Holder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides, under {@code detail=auto}, which locks' code should have hooks. A lock gets them once it
 * makes threads wait, and goes on doing so: hooks cannot see a queue that is over, and rewriting a
 * class has the JIT compile all its callers again. It loses them once it has been hot and harmless
 * for a while. That while grows each time, so that a lock which is contended now and then does not
 * have its code compiled over and over. For the watchdog alone.
 */
public final class DetailReview {
  /** The {@link WaitLevel} from which a lock is contended. */
  private static final long CONTENDED = 200 * Clock.MILLIS;

  /**
   * A hold without a record counts from when it was first seen, which is a little after its waiter.
   */
  private static final long UNTIL_HOLDER_IS_SEEN = 300 * Clock.MILLIS;

  /** A library's lock must add as much waiting again within this time. */
  private static final long TO_GO_ON = 3 * Clock.SECONDS;

  private static final long PERIOD = 10 * Clock.SECONDS;

  /** A harmless lock makes one thread wait for at most this share of each period. */
  private static final double HARMLESS_SHARE = 0.02;

  private static final int HOT_PER_SECOND = 1000;
  private static final long FIRST_CALM = 30 * Clock.SECONDS;
  private static final long LONGEST_CALM = 3600 * Clock.SECONDS;

  /** What one name has added up, over all its kinds: a read-write lock has two. */
  private record Totals(long time, long acquisitions, double waitSeconds, boolean suspected) {
    static Totals of(LockStats stats, long now) {
      return new Totals(
          now, stats.acquisitions.sum(), stats.lately.allWaitSeconds(), stats.isSuspected());
    }

    Totals plus(Totals other) {
      return new Totals(
          time,
          acquisitions + other.acquisitions,
          waitSeconds + other.waitSeconds,
          suspected || other.suspected);
    }
  }

  private static final class Lock {
    /** What has been asked for. Null while its code is as it was at the start. */
    @Nullable Boolean hooked;

    /** Since when it has been due for hooks, and when it was last found so. */
    long dueSince;

    long lastDue;

    /** Its {@link #waited} time once the first queue had moved. */
    private OptionalLong moved = OptionalLong.empty();

    private long calm = FIRST_CALM;
    private @Nullable Totals harmlessSince;
    private @Nullable Totals last;

    void want(boolean hooks) {
      hooked = hooks;
      last = null;
      calm = hooks ? calm : Math.min(LONGEST_CALM, 4 * calm);
    }

    /** Takes the totals at the end of a period. */
    boolean isHotAndHarmless(Totals now) {
      Totals before = last;
      Totals since = harmlessSince;
      last = now;
      if (before == null
          || since == null
          || now.suspected
          || now.waitSeconds - before.waitSeconds
              > HARMLESS_SHARE * (now.time - before.time) / Clock.SECONDS) {
        harmlessSince = now;
        return false;
      }
      if (now.time - since.time < calm) {
        return false;
      }
      harmlessSince = now;
      return now.acquisitions - since.acquisitions
          >= (now.time - since.time) / (Clock.SECONDS / HOT_PER_SECOND);
    }
  }

  private final StatsTable table;
  private final Places places;
  private final SeriesTable series;
  private final StackCache stacks;
  private final Rewriting rewriting;
  private final Map<String, Lock> locks = new HashMap<>();
  private long nextPeriod;

  public DetailReview(
      StatsTable table, Places places, SeriesTable series, StackCache stacks, Rewriting rewriting) {
    this.stacks = stacks;
    this.table = table;
    this.places = places;
    this.series = series;
    this.rewriting = rewriting;
  }

  /** Asks for hooks in the code of the locks that need them, unless they are stuck. */
  public void rewriteContended(WaitGraph graph) {
    boolean changed = false;
    for (LockStats stats : table.all()) {
      Lock lock = mayChange(stats) ? locks.computeIfAbsent(stats.key, any -> new Lock()) : null;
      if (lock != null && !Boolean.TRUE.equals(lock.hooked) && needsHooks(lock, stats, graph)) {
        lock.want(true);
        stats.markContended();
        changed = true;
      }
    }
    if (changed) {
      ask();
    }
  }

  private boolean needsHooks(Lock lock, LockStats stats, WaitGraph graph) {
    long now = graph.now();
    boolean exportAll = table.tuning.exportAll();
    boolean shown =
        exportAll && lock.hooked == null && !stats.isApplications() && series.hasSeries(stats);
    if (!shown && stats.lately.level.nanos(now) < CONTENDED) {
      return false;
    }
    List<Resource> queues =
        graph.contended().stream().filter(queue -> stats.equals(queue.stats())).toList();
    if (lock.lastDue == 0
        || now - (lock.moved.isPresent() ? lock.dueSince : lock.lastDue) > TO_GO_ON) {
      lock.dueSince = now;
      lock.moved = OptionalLong.empty();
    }
    lock.lastDue = now;
    if (queues.stream().anyMatch(queue -> isStuck(queue, lock.dueSince))) {
      return false;
    }
    long waited = waited(stats, queues, now);
    lock.moved = OptionalLong.of(lock.moved.orElse(waited));
    return exportAll || stats.isApplications() || waited - lock.moved.getAsLong() >= CONTENDED;
  }

  /** All the waiting so far: over, not over, and sampled. */
  private static long waited(LockStats stats, List<Resource> queues, long now) {
    long open =
        queues.stream()
            .flatMap(queue -> queue.waiters().stream())
            .filter(waiter -> !waiter.isOver())
            .mapToLong(waiter -> now - waiter.since())
            .sum();
    return open + (long) (stats.waits.sumSeconds() * Clock.SECONDS) + stats.lately.sampledNanos();
  }

  private boolean mayChange(LockStats stats) {
    return !table.tuning.fullDetail()
        && !stats.kind.hasPermits()
        && stats.hasHolds()
        && !stats.name.equals(StatsTable.OTHER);
  }

  /**
   * Whether a hold from before this time is still in somebody's way. Hooks would not see its
   * threads, which run the old code, and rewriting a class takes the line numbers from its frames.
   */
  private static boolean isStuck(Resource queue, long time) {
    return queue.holders().stream()
            .filter(holder -> !holder.isUnexamined())
            .mapToLong(Holder::since)
            .min()
            .orElse(queue.oldestWait())
        <= time + UNTIL_HOLDER_IS_SEEN;
  }

  /** Asks for their own bytes for the locks that have been hot and harmless for long enough. */
  public void restoreHarmless(long now) {
    if (now < nextPeriod) {
      return;
    }
    nextPeriod = now + PERIOD;
    Map<String, Totals> all = new HashMap<>();
    for (LockStats stats : table.all()) {
      if (mayChange(stats)) {
        all.merge(stats.key, Totals.of(stats, now), Totals::plus);
      }
    }
    locks.keySet().retainAll(all.keySet());
    List<Lock> harmless = new ArrayList<>();
    for (Map.Entry<String, Totals> totals : all.entrySet()) {
      Lock lock = locks.computeIfAbsent(totals.getKey(), any -> new Lock());
      if (!Boolean.FALSE.equals(lock.hooked)
          && !table.isConfigured(totals.getKey())
          && lock.isHotAndHarmless(totals.getValue())) {
        harmless.add(lock);
      }
    }
    Set<StackTraceElement> running = harmless.isEmpty() ? null : stacks.runningFrames();
    if (running != null) {
      harmless.forEach(lock -> lock.want(false));
      rewriting.running(running);
      ask();
    }
  }

  /** A block that locks several kinds of object keeps its hooks if one of them needs them. */
  private void ask() {
    Map<String, Boolean> bySiteName = new HashMap<>();
    locks.forEach(
        (key, lock) -> {
          Boolean hooked = lock.hooked;
          if (hooked != null) {
            places
                .siteNames(key)
                .forEach(name -> bySiteName.merge(name, hooked, Boolean::logicalOr));
          }
        });
    rewriting.change(bySiteName);
  }
}
