package dev.holdup.scan.limits;

import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.UnknownShape;
import dev.holdup.record.pools.ExecutorTable;
import dev.holdup.scan.jvm.AllThreads;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the executors that no hook meets, from the threads that work for them. Nothing else would
 * wake a JVM at rest for such an executor, so this runs between inspections too.
 */
public final class ExecutorFinder {
  private final ExecutorTable executors;
  private final Adapters adapters;
  private final AllThreads all = new AllThreads();

  public ExecutorFinder(ExecutorTable executors, Adapters adapters) {
    this.executors = executors;
    this.adapters = adapters;
  }

  public void run() {
    for (Adapter one : adapters.all()) {
      if (one instanceof ExecutorAdapter adapter
          && adapter.isFoundByThreads()
          && adapters.isInUse(adapter)) {
        List<Thread> threads = new ArrayList<>();
        all.forEachPlatform(threads::add);
        try {
          adapter.find(threads).forEach(executor -> executors.of(adapter, executor));
        } catch (UnknownShape e) {
          adapter.cannotRead(e);
        }
      }
    }
  }
}
