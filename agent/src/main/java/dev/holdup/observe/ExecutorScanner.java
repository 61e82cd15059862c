package dev.holdup.observe;

import dev.holdup.adapters.ExecutorAdapter.Load;
import dev.holdup.adapters.UnknownShape;
import dev.holdup.clock.Clock;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.UserText;
import dev.holdup.pools.Creator;
import dev.holdup.pools.WatchedExecutor;
import dev.holdup.record.Recording;
import dev.holdup.site.SiteFinder;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import dev.holdup.thread.CpuTime;
import dev.holdup.thread.Errand;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the executors, and gives each its name. For the watchdog alone. */
final class ExecutorScanner {
  private static final long BETWEEN_SEARCHES = 2 * Clock.SECONDS;

  /** After a search, the next also waits this many times the processor time that it took. */
  private static final int REST_FACTOR = 50;

  private final Recording recording;
  private final ThreadStacks stacks;
  private final SiteFinder finder;
  private final Map<WatchedExecutor, FollowedExecutor> followed = new HashMap<>();
  private volatile long nextSearch;

  ExecutorScanner(Recording recording, ThreadStacks stacks, SiteFinder finder) {
    this.recording = recording;
    this.stacks = stacks;
    this.finder = finder;
  }

  /** Reads those that have tasks queued. */
  void glance(long now) {
    recording.executors.due(now).forEach(executor -> read(executor, now));
  }

  /** Reads all, and forgets those that have ended. */
  Collection<FollowedExecutor> inspect(long now) {
    recording.executors.list().forEach(executor -> read(executor, now));
    // A hook may have dropped one just before it was marked to be kept.
    followed.keySet().stream().filter(WatchedExecutor::isRemoved).toList().forEach(this::forget);
    if (now >= nextSearch && recording.executors.takeMissed()) {
      nextSearch = Long.MAX_VALUE;
      // On a thread of its own, because listing a class's fields may wait for its loader.
      Errand.start(this::findMissed);
    }
    return followed.values();
  }

  /**
   * Searches, as at an attach, for executors that started their threads while the table was full.
   */
  private void findMissed() {
    try {
      PreAttachPools.findExecutors(recording);
    } catch (RuntimeException | Error e) {
      recording.health.add(Health.Count.ERRORS_WATCHDOG, 1);
    }
    nextSearch = recording.clock.now() + BETWEEN_SEARCHES + REST_FACTOR * CpuTime.ofCurrentThread();
  }

  private void read(WatchedExecutor executor, long now) {
    Object instance = executor.instance();
    try {
      Load load = instance == null ? null : executor.adapter.read(instance);
      FollowedExecutor its = followed.get(executor);
      its = its != null || instance == null ? its : follow(executor, instance, load);
      if (its != null) {
        its.countRejections();
      }
      if (load == null) {
        forget(executor);
      } else if (its != null) {
        its.update(load, now);
      }
    } catch (ConcurrentModificationException e) {
      // A thread has just come or gone. The last reading stands.
    } catch (UnknownShape e) {
      executor.adapter.cannotRead(e);
      forget(executor);
    }
  }

  private void forget(WatchedExecutor executor) {
    recording.executors.remove(executor);
    FollowedExecutor its = followed.remove(executor);
    if (its != null) {
      its.stats.release();
    }
  }

  /** Not before it has a thread: its maker may not have named it yet. */
  private @Nullable FollowedExecutor follow(
      WatchedExecutor executor, Object instance, @Nullable Load load) {
    boolean used = executor.rejected.sum() > 0 || (load != null && load.busy() + load.idle() > 0);
    boolean watched = isWatched(executor, instance);
    String name = used && watched ? name(executor, instance, load) : null;
    if (!watched || (name != null && recording.stats.options(name).ignore())) {
      // It stays in the table, or it would be met again with its next thread.
      executor.keep();
      executor.lookAgainAt(Long.MAX_VALUE);
      return null;
    } else if (name == null) {
      return null;
    }
    LockStats stats = recording.stats.retain(name, Kind.EXECUTOR, true);
    stats.use(true);
    stats.limits(true);
    FollowedExecutor fresh = new FollowedExecutor(recording, stacks, executor, stats);
    executor.keep();
    followed.put(executor, fresh);
    return fresh;
  }

  /** A pool's own executors are a part of it, and may discard tasks by design. */
  private boolean isWatched(WatchedExecutor executor, Object instance) {
    Creator creator = executor.creator;
    return !recording.adapters.isInsidePool(executor.adapter.threadMaker(instance))
        && (creator == null
            || (!creator.isAgent()
                && recording.tuning.scope().covers(creator.className())
                && !recording.adapters.isInsidePool(creator.className())));
  }

  private @Nullable String name(WatchedExecutor executor, Object instance, @Nullable Load load) {
    String name = executor.adapter.name(instance);
    if (name == null && executor.creator != null) {
      name = executor.creator.name(finder, recording.places);
    } else if (name == null && load != null && !load.workers().isEmpty()) {
      // Without the number that tells its threads apart.
      String thread = ThreadState.nameOf(load.workers().get(0).thread());
      name = thread.replaceFirst("(?<=.)[-_ #.:]*\\d+$", "");
    }
    return name == null ? null : UserText.cut(name);
  }
}
