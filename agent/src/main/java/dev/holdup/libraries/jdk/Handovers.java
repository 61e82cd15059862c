package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.adapter.Probe.Purpose.HAND_OVER;
import static dev.holdup.libraries.adapter.Probe.Purpose.NEXT_TASK;
import static dev.holdup.libraries.adapter.Probe.Purpose.RUN_TASK;
import static dev.holdup.libraries.adapter.Probe.Purpose.START_WORKER;

import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Member;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Where work passes from one thread to another in the JDK. Every task pays for these hooks, so they
 * are put in only once a test asks to be audited.
 */
public final class Handovers extends Adapter {
  private static final String POOL = "java.util.concurrent.ThreadPoolExecutor";

  private final Member firstTask = new Member("firstTask");

  public Handovers() {
    super(
        "Work that tests give to other threads",
        null,
        List.of(),
        HAND_OVER.in("java.lang.Thread", "start"),
        HAND_OVER.in("java.lang.VirtualThread", "start"),
        HAND_OVER.in(POOL, "execute").given(0),
        HAND_OVER.in("java.util.concurrent.ScheduledThreadPoolExecutor", "delayedExecute").given(0),
        START_WORKER.in(POOL, "runWorker").given(0),
        // A worker that asks for its next task has finished the last, and begins afresh with none.
        START_WORKER.in(POOL, "getTask"),
        NEXT_TASK.in(POOL, "getTask"),
        HAND_OVER.in("java.util.concurrent.ForkJoinPool$WorkQueue", "push", "lockedPush").given(0),
        HAND_OVER
            .in("java.util.concurrent.ForkJoinPool", "scheduleDelayedTask")
            .given(0)
            .optional(),
        RUN_TASK.in("java.util.concurrent.ForkJoinTask", "doExec"));
  }

  /**
   * The task that a new worker starts with, or null.
   *
   * @param worker the worker, or its executor if the worker is between tasks
   */
  public @Nullable Object firstTask(Object worker) {
    return worker instanceof ThreadPoolExecutor ? null : firstTask.orNull(worker);
  }
}
