package dev.holdup.libraries.jdk;

import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.ExecutorAdapter.Load;
import dev.holdup.libraries.adapter.ExecutorAdapter.Worker;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.known.SpringExecutors;
import dev.holdup.libraries.known.Tomcat;
import dev.holdup.libraries.known.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** {@code ThreadPoolExecutor}, and Tomcat's, which was a subclass of it and is now a copy. */
public final class ThreadPools extends ExecutorAdapter {
  static final String JDK = "java.util.concurrent.ThreadPoolExecutor";

  /**
   * The control word is negative while the executor runs, and reaches this once it has shut down
   * and is empty.
   */
  private static final int TIDYING = 2 << 29;

  private static final int THREAD_COUNT = (1 << 29) - 1;

  private final Member ctl = new Member("ctl");
  private final Member workers = new Member("workers");
  private final Member workQueue = new Member("workQueue");
  private final Member corePoolSize = new Member("corePoolSize");
  private final Member maximumPoolSize = new Member("maximumPoolSize");
  private final Member completedTaskCount = new Member("completedTaskCount");
  private final Member threadFactory = new Member("threadFactory");
  private final Member namePrefix = new Member("namePrefix");
  private final Member thread = new Member("thread");
  private final Member completedTasks = new Member("completedTasks");
  private final Member locked = new Member("state");
  private final TaskQueues queues = new TaskQueues();
  private final SpringExecutors spring = new SpringExecutors();
  private final boolean tomcat;

  public ThreadPools(String title, Probe... probes) {
    super(title, probes);
    tomcat = probes[0].className().equals(Tomcat.THREADS);
  }

  @Override
  public boolean describes(Class<?> type) {
    return isA(type, Tomcat.THREADS) ? tomcat : !tomcat && isA(type, JDK);
  }

  /** A connector's threads are named as in {@code http-nio-8080-exec-7}. */
  @Override
  public @Nullable String name(Object executor) {
    Object factory = threadFactory.of(executor);
    if (tomcat && namePrefix.ifPresent(factory) instanceof String prefix) {
      return "tomcat:" + prefix.replaceFirst("(-exec)?-?$", "");
    }
    String vertx = Vertx.poolOf(anyThread(executor));
    if (vertx != null) {
      return vertx;
    }
    String bean = spring.around(executor);
    return bean != null || !spring.isExecutor(factory) ? bean : spring.of(factory);
  }

  @Override
  public boolean isSkippedInNames(String className) {
    return super.isSkippedInNames(className)
        || className.startsWith("org.springframework.scheduling.");
  }

  @Override
  public @Nullable Thread anyThread(Object executor) {
    for (Object worker : workers.as(Set.class, executor)) {
      if (thread.orNull(worker) instanceof Thread its) {
        return its;
      }
    }
    return null;
  }

  @Override
  public int threads(Object executor) {
    long control = ctl.number(executor);
    return control >= TIDYING ? ENDED : (int) control & THREAD_COUNT;
  }

  @Override
  public @Nullable Load read(Object executor) {
    if (threads(executor) == ENDED) {
      return null;
    }
    List<Worker> busy = new ArrayList<>();
    int threads = 0;
    long completed = completedTaskCount.number(executor);
    for (Object worker : workers.as(Set.class, executor)) {
      long its = completedTasks.number(worker);
      completed += its;
      threads++;
      // A worker is a lock, which it holds while it runs a task.
      if (locked.number(worker) != 0 && thread.orNull(worker) instanceof Thread running) {
        busy.add(new Worker(running, its));
      }
    }
    long idle = threads - (long) busy.size();
    Object queue = workQueue.of(executor);
    long limit =
        queues.isUnbounded(queue)
            ? Math.max(1, corePoolSize.number(executor))
            : maximumPoolSize.number(executor);
    return new Load(
        limit, busy.size(), idle, completed + busy.size(), queues.due(queue, idle), busy);
  }

  @Override
  public boolean hasQueue(Object executor) {
    return queues.hasDue(workQueue.of(executor));
  }

  @Override
  public List<Object> queued(Object executor) {
    return queues.tasks(workQueue.of(executor));
  }

  @Override
  public boolean isRejection(Object executor, @Nullable Throwable thrown) {
    return ctl.number(executor) < 0 && (!tomcat || thrown instanceof RejectedExecutionException);
  }

  @Override
  public boolean servesRequests() {
    return tomcat;
  }

  @Override
  public String threadMaker(Object executor) {
    return threadFactory.of(executor).getClass().getName();
  }
}
