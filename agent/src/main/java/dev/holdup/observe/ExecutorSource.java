package dev.holdup.observe;

import dev.holdup.adapters.Adapters;
import dev.holdup.adapters.ExecutorAdapter.Load;
import dev.holdup.adapters.UnknownShape;
import dev.holdup.clock.Clock;
import dev.holdup.library.Application;
import dev.holdup.model.Health;
import dev.holdup.model.Kind;
import dev.holdup.model.UserText;
import dev.holdup.names.Creator;
import dev.holdup.names.Names;
import dev.holdup.pools.ExecutorTable;
import dev.holdup.pools.WatchedExecutor;
import dev.holdup.state.ThreadState;
import dev.holdup.stats.LockStats;
import dev.holdup.stats.StatsTable;
import dev.holdup.thread.CpuTime;
import dev.holdup.thread.Errand;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the executors, and gives each its name. For the watchdog alone. */
final class ExecutorSource implements GraphSource {
  private static final long BETWEEN_SEARCHES = 2 * Clock.SECONDS;

  /** After a search, the next also waits this many times the processor time that it took. */
  private static final int REST_FACTOR = 50;

  /** A prefix that is not the JDK's, and has no number that could change with the next start. */
  private static final Pattern CHOSEN = Pattern.compile("(?!Thread$)\\D+");

  private final ExecutorTable executors;
  private final StatsTable table;
  private final Adapters adapters;
  private final Names names;
  private final Clock clock;
  private final Health health;
  private final Function<WatchedExecutor, ExecutorMeter> meters;
  private final Runnable search;
  private final Map<WatchedExecutor, ExecutorMeter> followed = new HashMap<>();
  private volatile long nextSearch;

  /**
   * Makes one.
   *
   * @param search looks for executors from the application's threads, and adds them to the table
   */
  ExecutorSource(
      ExecutorTable executors,
      StatsTable table,
      Adapters adapters,
      Names names,
      Clock clock,
      Health health,
      Function<WatchedExecutor, ExecutorMeter> meters,
      Runnable search) {
    this.executors = executors;
    this.table = table;
    this.adapters = adapters;
    this.names = names;
    this.clock = clock;
    this.health = health;
    this.meters = meters;
    this.search = search;
  }

  /** A glance reads only those that have tasks queued. */
  @Override
  public void addTo(GraphDraft graph) {
    (graph.isGlance() ? executors.due(graph.now) : executors.list())
        .forEach(executor -> read(executor, graph.now));
    if (!graph.isGlance()) {
      // A hook may have dropped one just before it was marked to be kept.
      followed.keySet().stream().filter(WatchedExecutor::isRemoved).toList().forEach(this::forget);
      followed.values().forEach(meter -> meter.addTo(graph));
      if (graph.now >= nextSearch && executors.takeMissed()) {
        nextSearch = Long.MAX_VALUE;
        // On a thread of its own, because listing a class's fields may wait for its loader.
        Errand.start(this::findMissed);
      }
    }
  }

  /**
   * Searches, as at an attach, for executors that started their threads while the table was full.
   */
  private void findMissed() {
    try {
      search.run();
    } catch (RuntimeException | Error e) {
      health.add(Health.Count.ERRORS_WATCHDOG, 1);
    }
    nextSearch = clock.now() + BETWEEN_SEARCHES + REST_FACTOR * CpuTime.ofCurrentThread();
  }

  private void read(WatchedExecutor executor, long now) {
    Object instance = executor.instance();
    try {
      Load load = instance == null ? null : executor.adapter.read(instance);
      ExecutorMeter its = followed.get(executor);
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
    executors.remove(executor);
    followed.remove(executor);
  }

  /** Not before it has a thread: its maker may not have named it yet. */
  private @Nullable ExecutorMeter follow(
      WatchedExecutor executor, Object instance, @Nullable Load load) {
    boolean used = executor.rejected.sum() > 0 || (load != null && load.busy() + load.idle() > 0);
    boolean watched = isWatched(executor, instance);
    String name = used && watched ? name(executor, instance, load) : null;
    if (!watched || (name != null && table.options(name).ignore())) {
      // It stays in the table, or it would be met again with its next thread.
      executor.keep();
      executor.lookAgainAt(Long.MAX_VALUE);
      return null;
    } else if (name == null) {
      return null;
    }
    LockStats stats = table.retain(name, Kind.EXECUTOR, true);
    stats.use(true);

    if (executor.creator == null
        || executor.adapter.name(instance) != null
        || Application.contains(executor.creator.className())) {
      stats.markApplications();
    }
    executors.name(executor, stats);
    ExecutorMeter fresh = meters.apply(executor);
    executor.keep();
    followed.put(executor, fresh);
    return fresh;
  }

  /** A pool's own executors are a part of it, and may discard tasks by design. */
  private boolean isWatched(WatchedExecutor executor, Object instance) {
    Creator creator = executor.creator;
    return !adapters.isInsidePool(executor.adapter.threadMaker(instance))
        && (creator == null
            || (!creator.isAgent()
                && table.tuning.scope().covers(creator.className())
                && !adapters.isInsidePool(creator.className())));
  }

  private @Nullable String name(WatchedExecutor executor, Object instance, @Nullable Load load) {
    String name = executor.adapter.name(instance);
    Creator creator = executor.creator;
    if (name == null && creator != null) {
      name = names.of(creator);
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
