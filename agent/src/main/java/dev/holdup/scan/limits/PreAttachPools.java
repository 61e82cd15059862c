package dev.holdup.scan.limits;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.clock.Clock;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.PoolOwner;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.record.pools.Limits;
import dev.holdup.scan.jvm.AllThreads;
import dev.holdup.scan.jvm.ObjectSearch;
import dev.holdup.state.threads.ThreadTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pools and executors that are older than the agent. One that is stuck makes no call that
 * a hook could see, so they are searched for: from the threads, and from the static fields.
 *
 * <p>The search runs beside the reading of the classes. Once those are rewritten, the JVM has
 * discarded its compiled code, and under load the same search takes several times as long.
 */
public final class PreAttachPools {
  private static final int MOST_OBJECTS = Budget.SEARCHED_OBJECTS.entries();

  /** From a thread, through the wrappers of its task, to its executor. */
  private static final int TO_AN_EXECUTOR = 6;

  /** From a bean, through its client and that client's parts, to a pool. */
  private static final int INSIDE_A_BEAN = 6;

  private static final long PATIENCE = 5 * Clock.SECONDS;

  private record Instance(Adapter adapter, Object object, String field) {}

  private final Limits limits;
  private final Adapters adapters;
  private final Clock clock;
  private final Map<Class<?>, List<Adapter>> byClass = new HashMap<>();
  private final List<Instance> found = new ArrayList<>();
  private final ObjectSearch search;
  private final @Nullable BackgroundTask errand;
  private final IdentityHashMap<Object, String> given = new IdentityHashMap<>();

  /** Given the classes that are loaded, it begins to search on a thread of its own. */
  public PreAttachPools(Limits limits, Adapters adapters, Clock clock, List<Class<?>> loaded) {
    this.limits = limits;
    this.adapters = adapters;
    this.clock = clock;
    boolean anyPool = loaded.stream().anyMatch(adapters::isOfAPool);
    search = new ObjectSearch(MOST_OBJECTS, anyPool ? Integer.MAX_VALUE : TO_AN_EXECUTOR);
    errand =
        loaded.isEmpty()
            ? null
            : BackgroundTask.start(
                () -> {
                  search(anyPool ? loaded : List.of());
                  findGivenNames();
                });
  }

  /** Searches from the threads, now and on this thread, and watches the executors that it finds. */
  public static void findExecutors(Limits limits, Adapters adapters, Clock clock) {
    new PreAttachPools(limits, adapters, clock, List.of()).finish(ExecutorAdapter.class);
  }

  /** Starts from the threads, and from these classes. It skips what an earlier call has seen. */
  private void search(List<Class<?>> classes) {
    long deadline = clock.now() + PATIENCE;
    new AllThreads().forEach(thread -> search.from(ThreadTable.isExempt(thread) ? null : thread));
    for (int i = 0; i < classes.size() && clock.now() < deadline; i++) {
      search.fromStaticsOf(classes.get(i));
    }
    search.run(
        (object, field) -> {
          for (Adapter adapter : byClass.computeIfAbsent(object.getClass(), this::describing)) {
            found.add(new Instance(adapter, object, field));
          }
          return clock.now() < deadline + PATIENCE;
        });
  }

  private List<Adapter> describing(Class<?> type) {
    return adapters.all().stream().filter(one -> one.describes(type)).toList();
  }

  /** Watches what it has found. Call it once the probes are in, which meet all later ones. */
  public void finish() {
    finish(Adapter.class);
  }

  /** The nearest way to a pool may be through any of its library's tasks, and not its owner. */
  private void findGivenNames() {
    ObjectSearch beans = search.another(MOST_OBJECTS / 4, INSIDE_A_BEAN);
    for (Instance one : found) {
      if (one.adapter instanceof PoolOwner owner) {
        owner.forEachPart(
            one.object, owner.isBean() ? beans::fromBean : (name, pool) -> given.put(pool, name));
      }
    }
    Set<Object> unnamed = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Instance one : found) {
      if (one.adapter instanceof PoolAdapter && !given.containsKey(one.object)) {
        unnamed.add(one.object);
      }
    }
    beans.run(
        (object, bean) -> {
          if (unnamed.remove(object)) {
            given.put(object, bean);
          }
          return !unnamed.isEmpty();
        });
  }

  private void finish(Class<? extends Adapter> wanted) {
    if (errand != null) {
      errand.finish();
    }
    int named = found.size();
    search(List.of());
    boolean newPools =
        found.stream().skip(named).anyMatch(one -> !(one.adapter instanceof ExecutorAdapter));
    if (newPools && wanted != ExecutorAdapter.class) {
      findGivenNames();
    }
    // A declared pool's adapter has learnt more of its class since.
    found.removeIf(one -> !one.adapter.describes(one.object.getClass()));
    found.removeIf(one -> !wanted.isInstance(one.adapter) || one.adapter.isBlank(one.object));
    for (Instance one : found) {
      try {
        if (one.adapter instanceof ExecutorAdapter executor) {
          limits.executors.of(executor, one.object);
        } else if (one.adapter instanceof PoolAdapter pool && pool.isWatched(one.object)) {
          limits.pools.found(pool, one.object, given.getOrDefault(one.object, one.field));
        }
      } catch (UnknownShape e) {
        one.adapter.cannotRead(e);
      }
    }
  }
}
