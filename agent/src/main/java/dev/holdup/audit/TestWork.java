package dev.holdup.audit;

import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.record.pools.ExecutorTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Delayed;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A thread that works for a test, or a task of the test's that waits for a thread.
 *
 * @param thread null while the task is queued
 */
@SuppressWarnings("ReferenceEquality") // Tests, threads and links are identities.
record TestWork(TestLink link, @Nullable Thread thread) {
  /** The test's running threads and queued tasks, except those that maintain pools or fixtures. */
  static List<TestWork> unfinished(
      TestRun test, TestLinks links, ExecutorTable executors, Adapters adapters) {
    List<TestWork> all = new ArrayList<>();
    // The queues first, so that a task that is taken up meanwhile is found among the threads.
    Stream.concat(queuedInThreadPools(executors), forked(links))
        .filter(task -> !(task instanceof Future<?> future && future.isDone()))
        .flatMap(task -> Stream.ofNullable(links.ofTask(task)))
        .forEach(link -> all.add(new TestWork(link, null)));
    for (TestThread testThread : links.testThreads()) {
      TestLink link = testThread.link;
      Thread thread = testThread.get();
      if (link != null
          && thread != null
          && thread.isAlive()
          && !(link.via() == thread && isInfrastructure(thread))) {
        all.add(new TestWork(link, thread));
      }
    }
    all.removeIf(
        work ->
            work.link.test() != test
                || work.link == test.own
                || CallOwnership.isFixtureSetup(work.link.origin())
                || CallOwnership.frames(work.link.origin())
                    .anyMatch(frame -> adapters.isInsidePool(frame.getClassName())));
    return all;
  }

  /** Whether the JDK started the thread on demand. It works for a test only during its tasks. */
  private static boolean isInfrastructure(Thread thread) {
    return thread instanceof ForkJoinWorkerThread
        || thread.getClass().getName().equals("jdk.internal.misc.InnocuousThread");
  }

  /**
   * The tasks in thread pools' queues: only the queue shows that a task was not rejected or
   * dropped. Periodic tasks are left out, since they never finish.
   */
  private static Stream<Object> queuedInThreadPools(ExecutorTable executors) {
    return executors.list().stream()
        .flatMap(
            watched ->
                watched.get() instanceof ThreadPoolExecutor executor
                    ? Stream.of(executor.getQueue().toArray())
                    : Stream.empty())
        .filter(task -> !(task instanceof RunnableScheduledFuture<?> timed && timed.isPeriodic()));
  }

  /**
   * The fork-join tasks that may be queued. A fork-join pool does not list its queues, and the
   * tasks of a {@code CompletableFuture} are fork-join tasks on any executor. So a task that has
   * not begun counts only while a fork-join pool has a backlog.
   */
  private static Stream<Object> forked(TestLinks links) {
    boolean backlog =
        links.testThreads().stream()
            .anyMatch(
                testThread ->
                    testThread.get() instanceof ForkJoinWorkerThread worker
                        && (worker.getPool().hasQueuedSubmissions()
                            || worker.getPool().getQueuedTaskCount() > 0));
    return links.notBegun().stream()
        .filter(task -> task instanceof ForkJoinTask && (backlog || task instanceof Delayed));
  }

  /**
   * Whether this work made the call. A fork-join worker's link may differ, because it runs other
   * tasks while one waits.
   */
  boolean includes(TestCall call) {
    return thread == call.thread && (link == call.link || thread instanceof ForkJoinWorkerThread);
  }
}
