package dev.holdup.libraries.known;

import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;

import dev.holdup.libraries.Library;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.Member;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Vert.x's ordered queues, each of which runs a context's blocking tasks one at a time, however
 * many workers are idle. Some versions make one for each request, so no hook meets them. A queue is
 * found from the context of a busy worker once tasks wait in it, and dropped when it has been
 * quiet.
 */
public final class Vertx extends ExecutorAdapter {
  private static final String THREAD = "io.vertx.core.impl.VertxThread";
  private static final String QUEUE = "io.vertx.core.impl.TaskQueue";
  private static final String WORKER_CONTEXT = "io.vertx.core.impl.WorkerContext";

  /** Leaves most of the table of executors to others. */
  private static final int MOST_WATCHED = 256;

  private static final long QUIET_NANOS = 60_000_000_000L;

  /** What is known of a queue that is watched. */
  private static final class Watched {
    /** The workers that were last seen in its context, for versions that do not name its thread. */
    List<WeakReference<Thread>> candidates = List.of();

    boolean requests;
    long lastQueued = System.nanoTime();
    int lastSteps;

    /** Twice the tasks that it has begun, from the one that ran when it was found. */
    long steps = 2;
  }

  private final Member worker = new Member("worker");
  private final Member context = new Member("context");
  private final Member delegate = new Member("delegate");
  private final Member events = new Member("executor");
  private final Member ordered = new Member("orderedTasks", "executeBlockingTasks");
  private final Member tasks = new Member("tasks");
  private final Member executor = new Member("current", "currentExecutor");
  private final Member thread = new Member("currentThread");
  private final Member size = new Member("size");
  private final Member changes = new Member("modCount");
  private final Map<Object, Watched> watched = new WeakHashMap<>();

  public static Library library() {
    return new Library(new Vertx());
  }

  /** The probe only tells that the library is in use. */
  Vertx() {
    super("Vert.x's ordered queue", CREATE.in(THREAD, "<init>"));
  }

  /** The name of the worker pool that has this thread, if it is one of Vert.x's. */
  public static @Nullable String poolOf(@Nullable Thread thread) {
    return thread != null && isA(thread.getClass(), THREAD)
        ? "vertx:" + thread.getName().replaceFirst("-\\d+$", "")
        : null;
  }

  @Override
  public boolean describes(Class<?> type) {
    return false;
  }

  @Override
  public String name(Object queue) {
    return "vertx:ordered";
  }

  @Override
  public boolean isFoundByThreads() {
    return true;
  }

  @Override
  public List<Object> find(List<Thread> threads) {
    Map<Object, List<WeakReference<Thread>>> found = new HashMap<>();
    for (Thread one : threads) {
      Object its =
          isA(one.getClass(), THREAD) && worker.number(one) != 0 ? context.orNull(one) : null;
      if (its != null) {
        // Vert.x duplicates a context for each request and each message.
        Object original = delegate.ifPresent(its);
        Object base = original == null ? its : original;
        boolean requests = original != null || isA(base.getClass(), WORKER_CONTEXT);
        Object own = original == null ? null : ordered.ifPresent(its);
        meet(own != null ? own : ordered.orNull(base), one, requests, found);
        // From version 4.5 on, a worker verticle's events have a queue of their own.
        Object verticle = events.ifPresent(base);
        meet(verticle == null ? null : ordered.ifPresent(verticle), one, true, found);
      }
    }
    watched.forEach(
        (queue, known) -> known.candidates = found.getOrDefault(queue, known.candidates));
    return new ArrayList<>(found.keySet());
  }

  private void meet(
      @Nullable Object queue,
      Thread runner,
      boolean requests,
      Map<Object, List<WeakReference<Thread>>> found) {
    if (queue == null || !hasQueue(queue) || !mayRun(runner, queue)) {
      return;
    }
    Watched known = watched.get(queue);
    if (known == null && watched.size() < MOST_WATCHED) {
      known = new Watched();
      known.lastSteps = steps(queue);
      watched.put(queue, known);
    }
    if (known != null) {
      known.requests |= requests;
      found.computeIfAbsent(queue, any -> new ArrayList<>()).add(new WeakReference<>(runner));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Threads are identities.
  private boolean mayRun(Thread runner, Object queue) {
    return !thread.isIn(queue) || thread.orNull(queue) == runner;
  }

  /**
   * A list counts its changes, and a task that has left it has made two. The count wraps around.
   */
  private int steps(Object queue) {
    Object list = tasks.as(LinkedList.class, queue);
    return (int) (changes.number(list) - size.number(list));
  }

  private long length(Object queue) {
    return size.number(tasks.as(LinkedList.class, queue));
  }

  @Override
  public int threads(Object queue) {
    return executor.orNull(queue) == null ? 0 : 1;
  }

  @Override
  public @Nullable Load read(Object queue) {
    Watched known = watched.get(queue);
    long queued = length(queue);
    if (known == null || (queued == 0 && isSpare(known))) {
      watched.remove(queue);
      return null;
    }
    int steps = steps(queue);
    known.steps += (long) (steps - known.lastSteps);
    known.lastSteps = steps;
    known.lastQueued = queued > 0 ? System.nanoTime() : known.lastQueued;
    known.requests &= queued > 0;
    int busy = threads(queue);
    if (busy == 0) {
      known.candidates = List.of();
    }
    long started = known.steps / 2;
    List<Worker> workers =
        runners(queue, known).stream().map(one -> new Worker(one, started)).toList();
    // One that has been closed starts nothing, and nobody waits for what is left in it.
    return new Load(1, busy, 1L - busy, started, busy * queued, workers);
  }

  private boolean isSpare(Watched known) {
    return watched.size() >= MOST_WATCHED || System.nanoTime() - known.lastQueued > QUIET_NANOS;
  }

  private List<Thread> runners(Object queue, Watched known) {
    if (!thread.isIn(queue)) {
      return known.candidates.stream().flatMap(one -> Stream.ofNullable(one.get())).toList();
    }
    return thread.orNull(queue) instanceof Thread its ? List.of(its) : List.of();
  }

  /** Another worker in the same context may run a task that is not ordered. */
  @Override
  public String runsTasksIn() {
    return QUEUE;
  }

  @Override
  public boolean hasQueue(Object queue) {
    return length(queue) > 0 && threads(queue) > 0;
  }

  /** Its tasks complete Vert.x's own futures, for which no thread is known to wait. */
  @Override
  public List<Object> queued(Object queue) {
    return List.of();
  }

  @Override
  public boolean isRejection(Object queue, @Nullable Throwable thrown) {
    return false;
  }

  /** Those of a request's context or of a worker verticle do. Any other may be a job's backlog. */
  @Override
  public boolean servesRequests(Object queue) {
    Watched known = watched.get(queue);
    return known != null && known.requests;
  }

  @Override
  public String threadMaker(Object queue) {
    return THREAD;
  }
}
