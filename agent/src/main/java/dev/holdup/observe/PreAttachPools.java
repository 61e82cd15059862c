package dev.holdup.observe;

import dev.holdup.adapters.Adapter;
import dev.holdup.adapters.ExecutorAdapter;
import dev.holdup.adapters.PoolAdapter;
import dev.holdup.adapters.UnknownShape;
import dev.holdup.clock.Clock;
import dev.holdup.model.HeapShare;
import dev.holdup.record.Recording;
import dev.holdup.state.ThreadTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the pools and executors that are older than the agent. One that is stuck makes no call that
 * a hook could see, so they are searched for: from the threads, and from the static fields.
 */
public final class PreAttachPools {
  /** They are kept only while the search lasts, so it has sixteen shares. */
  private static final int MOST_OBJECTS = HeapShare.entries(64 / 16, 50_000, 1_000_000);

  /** From a thread, through the wrappers of its task, to its executor. */
  private static final int TO_AN_EXECUTOR = 6;

  private static final long PATIENCE = 5 * Clock.SECONDS;

  private final Recording recording;
  private final Map<Class<?>, List<Adapter>> adapters = new HashMap<>();

  private PreAttachPools(Recording recording) {
    this.recording = recording;
  }

  public static void find(Recording recording, Class<?>[] loaded) {
    long deadline = recording.clock.now() + PATIENCE;
    boolean anyPool = recording.adapters.anyPoolLoaded();
    ObjectSearch search =
        new ObjectSearch(MOST_OBJECTS, anyPool ? Integer.MAX_VALUE : TO_AN_EXECUTOR);
    new AllThreads().forEach(thread -> search.from(ThreadTable.isExempt(thread) ? null : thread));
    for (int i = 0; anyPool && i < loaded.length && recording.clock.now() < deadline; i++) {
      search.fromStaticsOf(loaded[i]);
    }
    PreAttachPools pools = new PreAttachPools(recording);
    search.run(
        (object, field) -> {
          pools.meet(object, field);
          return recording.clock.now() < deadline + PATIENCE;
        });
  }

  private void meet(Object object, String field) {
    List<Adapter> its =
        adapters.computeIfAbsent(
            object.getClass(),
            type -> recording.adapters.all().stream().filter(one -> one.describes(type)).toList());
    for (Adapter adapter : its) {
      try {
        if (adapter instanceof ExecutorAdapter executor) {
          recording.executors.of(executor, object);
        } else if (adapter instanceof PoolAdapter pool && pool.isWatched(object)) {
          recording.pools.found(pool, object, field);
        }
      } catch (UnknownShape e) {
        adapter.leaveAlone(e.getMessage());
      }
    }
  }
}
