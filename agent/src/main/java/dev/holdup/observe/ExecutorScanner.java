package dev.holdup.observe;

import dev.holdup.adapters.ExecutorAdapter.Load;
import dev.holdup.adapters.UnknownShape;
import dev.holdup.clock.Clock;
import dev.holdup.library.Application;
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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the executors, and gives each its name. For the watchdog alone. */
final class ExecutorScanner {
  private static final long BETWEEN_SEARCHES = 2 * Clock.SECONDS;

  /** After a search, the next also waits this many times the processor time that it took. */
  private static final int REST_FACTOR = 50;

  /** A prefix that is not the JDK's, and has no number that could change with the next start. */
  private static final Pattern CHOSEN = Pattern.compile("(?!Thread$)\\D+");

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
    if (executor.creator == null
        || executor.adapter.name(instance) != null
        || Application.contains(executor.creator.className())) {
      stats.markApplications();
    }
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
    Creator creator = executor.creator;
    if (name == null && creator != null) {
      name = creator.name(finder, recording.places);
      // One method may make several, which only their threads' names tell apart.
      Thread thread =
          name.endsWith("()") && Application.contains(creator.className())
              ? executor.adapter.anyThread(instance)
              : null;
      name = thread != null && CHOSEN.matcher(prefix(thread)).matches() ? prefix(thread) : name;
    } else if (name == null && load != null && !load.workers().isEmpty()) {
      name = prefix(load.workers().get(0).thread());
    }
    return name == null ? null : UserText.cut(name);
  }

  /** Its name without the number that tells an executor's threads apart. */
  private static String prefix(Thread thread) {
    return ThreadState.nameOf(thread).replaceFirst("(?<=.)[-_ #.:]*\\d+$", "");
  }
}
