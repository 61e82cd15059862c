package dev.holdup.libraries.adapter;

import dev.holdup.base.config.DeclaredPool;
import dev.holdup.base.config.LockOptions;
import dev.holdup.base.config.Tuning;
import dev.holdup.base.model.Kind;
import dev.holdup.libraries.DeclaredMethods;
import dev.holdup.libraries.JdkCode;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.jdk.AsyncTasks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The adapters that the options ask for, and their probes by number and by class. */
public final class Adapters {
  /** A probe, with the number that rewritten code passes for it. */
  public record Numbered(int id, Probe probe, Adapter adapter) {}

  /** Sees tasks only if executors are watched. */
  public final AsyncTasks asyncTasks = new AsyncTasks();

  private final List<Adapter> all = new CopyOnWriteArrayList<>();
  private final Map<String, List<Numbered>> byClass = new ConcurrentHashMap<>();
  private final Map<String, Resizer> resizers = new HashMap<>();
  private final Set<String> loaded = ConcurrentHashMap.newKeySet();
  private final Set<String> told = new HashSet<>();
  private final int first;
  private volatile Numbered[] byId = {};

  /** Starts numbering at {@code first}, above every number that an earlier attach issued. */
  public Adapters(Tuning tuning, int first) {
    this.first = first;
    for (Adapter adapter : wanted(tuning)) {
      String className = adapter.probes.get(0).className();
      boolean named = adapter instanceof Declared || adapter instanceof Resizer;
      if ((adapter.kind == null || tuning.kinds().contains(adapter.kind))
          && (named || JdkCode.isClass(className) || tuning.scope().covers(className))) {
        add(adapter);
      }
    }
  }

  /** Adds an adapter. Classes that are already loaded get its probes when next retransformed. */
  public synchronized void add(Adapter adapter) {
    all.add(adapter);
    List<Numbered> numbered = new ArrayList<>(Arrays.asList(byId));
    for (Probe probe : adapter.probes) {
      Numbered one = new Numbered(first + numbered.size(), probe, adapter);
      numbered.add(one);
      List<Numbered> its = new ArrayList<>(in(probe.className()));
      its.add(one);
      byClass.put(probe.className(), its);
    }
    byId = numbered.toArray(new Numbered[0]);
  }

  private List<Adapter> wanted(Tuning tuning) {
    List<Adapter> wanted = new ArrayList<>(List.of(asyncTasks));
    for (Library library : KnownLibraries.list()) {
      wanted.addAll(library.adapters);
    }
    Set<String> acquire = new HashSet<>();
    Set<String> release = new HashSet<>();
    for (DeclaredPool pool :
        tuning.kinds().contains(Kind.POOL) ? tuning.pools() : List.<DeclaredPool>of()) {
      wanted.add(new Declared(pool));
      acquire.addAll(pool.acquire());
      release.addAll(pool.release());
    }
    DeclaredMethods.set(acquire, release);
    for (LockOptions options : tuning.locks().values()) {
      for (String method : options.resize()) {
        // A constructor cannot be hooked on every way out.
        if (!method.endsWith(">") && !resizers.containsKey(method)) {
          resizers.put(method, new Resizer(method));
        }
      }
    }
    wanted.addAll(resizers.values());
    return wanted;
  }

  /**
   * Whether a thread is inside any of these methods, which options name as resizing.
   *
   * @param here whether only the current thread counts
   */
  public boolean isResizing(List<String> methods, boolean here) {
    for (int i = 0; i < methods.size(); i++) {
      Resizer resizer = resizers.get(methods.get(i));
      if (resizer != null && (here ? resizer.isRunningOnThisThread() : resizer.isRunning())) {
        return true;
      }
    }
    return false;
  }

  public List<Adapter> all() {
    return all;
  }

  /** The first number that has not been issued. */
  public int next() {
    return first + byId.length;
  }

  /** Null for a probe of an earlier attach. */
  public @Nullable Numbered get(int id) {
    int index = id - first;
    Numbered[] known = byId;
    return index >= 0 && index < known.length ? known[index] : null;
  }

  public List<Numbered> in(String className) {
    return byClass.getOrDefault(className, List.of());
  }

  /** Notes that a class with probes has been loaded. */
  public void loaded(String className) {
    loaded.add(className);
  }

  /** Whether the first class that the adapter has a probe in has been loaded, and it is watched. */
  public boolean isInUse(Adapter adapter) {
    return !adapter.isDisabled() && loaded.contains(adapter.probes.get(0).className());
  }

  /** Whether a pool has probes in this class, or an executor that no thread leads to. */
  public boolean isOfAPool(Class<?> type) {
    for (Numbered one : in(type.getName())) {
      if (one.adapter instanceof PoolAdapter
          || (one.adapter instanceof ExecutorAdapter executor
              && !executor.isReachedFromThreads())) {
        return true;
      }
    }
    return false;
  }

  /** Whether a class, or a lock with this name, is a part of a pool that is watched. */
  public boolean isInsidePool(String name) {
    return all.stream().anyMatch(adapter -> adapter.owns(name) && !adapter.isDisabled());
  }

  /**
   * Logs one line, once, for each library or declared pool that is not watched.
   *
   * @param overdue whether the classes of the declared pools should have been loaded by now
   */
  public synchronized void logUnwatched(boolean overdue, Consumer<String> log) {
    for (Adapter adapter : all) {
      String line = adapter.isDisabled() ? adapter.complaint() : overdue ? missing(adapter) : null;
      if (line != null && told.add(line)) {
        log.accept(line);
      }
    }
  }

  private @Nullable String missing(Adapter adapter) {
    for (Probe probe : adapter.probes) {
      if (adapter instanceof Declared && !loaded.contains(probe.className())) {
        return adapter.title
            + " has not turned up: no class "
            + probe.className()
            + " has been loaded so far. Write its name with its package, and with $ before that of"
            + " a nested class";
      }
    }
    return null;
  }
}
