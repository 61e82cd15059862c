package dev.holdup.scan.limits;

import dev.holdup.base.clock.Clock;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Kind;
import dev.holdup.base.model.UserText;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.base.thread.CpuTime;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.ExecutorAdapter.Load;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.record.pools.ExecutorLimit;
import dev.holdup.record.pools.ExecutorTable;
import dev.holdup.scan.source.GraphDraft;
import dev.holdup.scan.source.GraphSource;
import dev.holdup.state.names.Creator;
import dev.holdup.state.names.Names;
import dev.holdup.state.stats.LockStats;
import dev.holdup.state.stats.StatsTable;
import dev.holdup.state.threads.ThreadState;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the executors, and gives each its name. For the watchdog alone. */
public final class ExecutorSource implements GraphSource {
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
  private final Function<ExecutorLimit, ExecutorMeter> meters;
  private final Runnable search;
  private final Map<ExecutorLimit, ExecutorMeter> followed = new HashMap<>();
  private volatile long nextSearch;

  /**
   * Makes one.
   *
   * @param search looks for executors from the application's threads, and adds them to the table
   */
  public ExecutorSource(
      ExecutorTable executors,
      StatsTable table,
      Adapters adapters,
      Names names,
      Clock clock,
      Health health,
      Function<ExecutorLimit, ExecutorMeter> meters,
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
      followed.keySet().stream().filter(ExecutorLimit::isRemoved).toList().forEach(this::forget);
      followed.values().forEach(meter -> meter.addTo(graph));
      if (graph.now >= nextSearch && executors.takeMissed()) {
        nextSearch = Long.MAX_VALUE;
        // On a thread of its own, because listing a class's fields may wait for its loader.
        BackgroundTask.start(this::findMissed);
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

  /** Reads one executor now, and names it if it has no name yet. */
  public void read(ExecutorLimit executor, long now) {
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

  private void forget(ExecutorLimit executor) {
    executors.remove(executor);
    followed.remove(executor);
  }

  /** Not before it has a thread: its maker may not have named it yet. */
  private @Nullable ExecutorMeter follow(
      ExecutorLimit executor, Object instance, @Nullable Load load) {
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
  private boolean isWatched(ExecutorLimit executor, Object instance) {
    Creator creator = executor.adapter.isNamedByItsThreads() ? null : executor.creator;
    return !adapters.isInsidePool(executor.adapter.threadMaker(instance))
        && (creator == null
            || (!creator.isAgent()
                && table.tuning.scope().covers(creator.className())
                && !adapters.isInsidePool(creator.className())));
  }

  private @Nullable String name(ExecutorLimit executor, Object instance, @Nullable Load load) {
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
