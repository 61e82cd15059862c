package dev.holdup.adapters;

import static dev.holdup.adapters.Probe.Role.CREATE;
import static dev.holdup.adapters.Probe.Role.REJECT_TASK;
import static dev.holdup.adapters.Probe.Role.START_TASK;

import dev.holdup.library.KnownLibraries;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Jetty's thread pool. Its acceptors and selectors are among its threads, and always busy. */
final class Jetty extends ExecutorAdapter {
  private static final String POOL = "org.eclipse.jetty.util.thread.QueuedThreadPool";
  private static final List<String> IDLE =
      List.of(
          POOL,
          "org.eclipse.jetty.util.BlockingArrayQueue",
          "org.eclipse.jetty.util.thread.ReservedThreadExecutor",
          "org.eclipse.jetty.io.ManagedSelector",
          "org.eclipse.jetty.server.ServerConnector");

  private final Member name = new Member("_name");
  private final Member threads = new Member("_threads");
  private final Member jobs = new Member("_jobs");
  private final TaskQueues queues = new TaskQueues();

  Jetty() {
    super(
        "Jetty's thread pool",
        CREATE.in(POOL, "<init>"),
        // It keeps no count of its tasks.
        START_TASK.in(POOL, "runJob"),
        REJECT_TASK.in(POOL, "execute"));
  }

  /** Without the hash in {@code qtp1740189450} and {@code HttpClient@6d1e7682}. */
  @Override
  public String name(Object pool) {
    return "jetty:"
        + name.as(String.class, pool).replaceFirst("(?<=^qtp)-?\\d+$|@\\p{XDigit}+$", "");
  }

  /** It can be started again, so it never ends. */
  @Override
  public Load read(Object pool) {
    List<Worker> all = new ArrayList<>();
    for (Object thread : threads.as(Iterable.class, pool)) {
      all.add(new Worker((Thread) thread, -1));
    }
    long idle = Member.callForNumber(pool, "getIdleThreads");
    return new Load(
        Member.callForNumber(pool, "getMaxThreads"),
        Math.max(0, Member.callForNumber(pool, "getBusyThreads")),
        idle,
        0,
        queues.due(jobs.of(pool), idle),
        all);
  }

  @Override
  public boolean hasQueue(Object pool) {
    return queues.hasDue(jobs.of(pool));
  }

  @Override
  public List<Object> queued(Object pool) {
    return queues.tasks(jobs.of(pool));
  }

  @Override
  public boolean isRejection(Object pool, @Nullable Throwable thrown) {
    return thrown instanceof RejectedExecutionException
        && Boolean.TRUE.equals(Member.call(pool, "isRunning"));
  }

  @Override
  public String threadMaker(Object pool) {
    return POOL;
  }

  @Override
  public boolean idlesIn(String className) {
    return KnownLibraries.startsWithAny(className, IDLE);
  }
}
