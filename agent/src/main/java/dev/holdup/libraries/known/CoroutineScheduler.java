package dev.holdup.libraries.known;

import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;

import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.Member;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Kotlin's {@code Dispatchers.Default}, which is the CPU permits of a scheduler. The same scheduler
 * runs the tasks of {@link CoroutineIo} on threads that have no permit, and those do not count
 * here.
 */
final class CoroutineScheduler extends ExecutorAdapter {
  private static final String SCHEDULER = "kotlinx.coroutines.scheduling.CoroutineScheduler";

  // The control word has three counts: of threads, of blocking tasks, and of free permits.
  private static final int COUNT = (1 << 21) - 1;
  private static final int PERMITS_SHIFT = 42;

  /**
   * A worker keeps its newest task in a slot, and nothing counts the tasks that pass through that.
   * So that a stream of them is not taken for one long wait, a task there must be this old.
   */
  private static final long SETTLED_NANOS = 20_000_000;

  private static final long STANDSTILL_NANOS = 3_000_000_000L;

  private final Member name = new Member("schedulerName");
  private final Member permits = new Member("corePoolSize");
  private final Member control = CoroutineQueues.atomic("controlState");
  private final Member terminated = CoroutineQueues.atomic("_isTerminated");
  private final Member shared = new Member("globalCpuQueue");
  private final Member workers = new Member("workers");
  private final Member array = new Member("array");
  private final Member state = new Member("state");
  private final Member local = new Member("localQueue");
  private final Member slot = CoroutineQueues.atomic("lastScheduledTask");
  private final Member produced = CoroutineQueues.atomic("producerIndex");
  private final Member consumed = CoroutineQueues.atomic("consumerIndex");
  private final Member buffer = new Member("buffer");
  private final Member submitted = new Member("submissionTime");
  private final Member context = new Member("taskContext");
  private final Member mode = new Member("taskMode");
  private final CoroutineQueues queues = new CoroutineQueues();

  /** The schedulers behind {@code Dispatchers.Default}: one for each copy of the library. */
  private final Set<Object> defaults = Collections.newSetFromMap(new WeakHashMap<>());

  /** When each was last seen to begin a task, or to have none queued. */
  private final Map<Object, Long> lastMoved = new WeakHashMap<>();

  CoroutineScheduler() {
    super("Kotlin's Dispatchers.Default", CREATE.in(SCHEDULER, "<init>"));
  }

  @Override
  public String name(Object scheduler) {
    return isDefault(scheduler) ? "Dispatchers.Default" : name.as(String.class, scheduler);
  }

  private boolean isDefault(Object scheduler) {
    return name.as(String.class, scheduler)
        .equals(
            System.getProperty("kotlinx.coroutines.scheduler.default.name", "DefaultDispatcher"));
  }

  /** The default scheduler of this object's copy of the library, once that has been read. */
  @SuppressWarnings("ReferenceEquality") // A loader's equals is the application's code.
  @Nullable Object defaultBeside(Object part) {
    return defaults.stream()
        .filter(one -> one.getClass().getClassLoader() == part.getClass().getClassLoader())
        .findAny()
        .orElse(null);
  }

  @Override
  public int threads(Object scheduler) {
    return terminated.number(scheduler) != 0 ? ENDED : (int) permits.number(scheduler);
  }

  @Override
  public @Nullable Load read(Object scheduler) {
    if (threads(scheduler) == ENDED) {
      return null;
    } else if (isDefault(scheduler)) {
      defaults.add(scheduler);
    }
    Object global = shared.of(scheduler);
    long queued = queues.size(global);
    long started = queues.taken(global);
    for (Thread worker : all(scheduler)) {
      Object own = local.of(worker);
      queued += waitingIn(own).size();
      started += queues.advance(own, consumed.number(own));
    }
    if (started > 0 || queued == 0 || !lastMoved.containsKey(scheduler)) {
      lastMoved.put(scheduler, System.nanoTime());
    }
    long limit = permits.number(scheduler);
    long free = freePermits(scheduler);
    return new Load(
        limit,
        limit - free,
        free,
        queues.add(scheduler, started),
        queued,
        working(scheduler, false));
  }

  private long freePermits(Object scheduler) {
    return (control.number(scheduler) >> PERMITS_SHIFT) & COUNT;
  }

  /** The threads that run blocking tasks, or else those that have a CPU permit. */
  List<Worker> working(Object scheduler, boolean blocking) {
    String wanted = blocking ? "BLOCKING" : "CPU_ACQUIRED";
    return all(scheduler).stream()
        .filter(worker -> state.as(Enum.class, worker).name().equals(wanted))
        .map(worker -> new Worker(worker, -1))
        .toList();
  }

  private List<Thread> all(Object scheduler) {
    Object holder = workers.of(scheduler);
    AtomicReferenceArray<?> slots =
        holder instanceof AtomicReferenceArray<?> fixed
            ? fixed
            : array.as(AtomicReferenceArray.class, holder);
    long last = Math.min(control.number(scheduler) & COUNT, slots.length() - 1L);
    List<Thread> all = new ArrayList<>();
    for (int i = 1; i <= last; i++) {
      if (slots.get(i) instanceof Thread worker) {
        all.add(worker);
      }
    }
    return all;
  }

  /** The tasks in a worker's own queue that need a permit. */
  private List<Object> waitingIn(Object own) {
    List<Object> tasks = new ArrayList<>(0);
    Object newest = slot.orNull(own);
    if (newest != null && System.nanoTime() - submitted.number(newest) > SETTLED_NANOS) {
      tasks.add(newest);
    }
    int first = (int) consumed.number(own);
    int size = (int) produced.number(own) - first;
    tasks.addAll(CoroutineQueues.slice(buffer.as(AtomicReferenceArray.class, own), first, size));
    tasks.removeIf(this::isBlocking);
    return tasks;
  }

  /** A task's context is a flag from version 1.10 on. Before, it may have a mode. */
  private boolean isBlocking(Object task) {
    Object its = context.ifPresent(task);
    return its == null ? context.number(task) != 0 : mode.isIn(its) && mode.number(its) != 0;
  }

  @Override
  public boolean hasQueue(Object scheduler) {
    return freePermits(scheduler) == 0
        && (!queues.isEmpty(shared.of(scheduler))
            || all(scheduler).stream().anyMatch(worker -> !waitingIn(local.of(worker)).isEmpty()));
  }

  @Override
  public List<Object> queued(Object scheduler) {
    List<Object> tasks = new ArrayList<>(queues.tasks(shared.of(scheduler)));
    all(scheduler).forEach(worker -> tasks.addAll(waitingIn(local.of(worker))));
    return tasks;
  }

  @Override
  public boolean isRejection(Object scheduler, @Nullable Throwable thrown) {
    return false;
  }

  /**
   * A backlog of computing is by design. But all coroutines share these permits, so they are held
   * up once the queue stands still and every thread with a permit is parked or blocked.
   */
  @Override
  public boolean servesRequests(Object scheduler) {
    long now = System.nanoTime();
    return now - lastMoved.getOrDefault(scheduler, now) > STANDSTILL_NANOS
        && working(scheduler, false).stream()
            .allMatch(worker -> worker.thread().getState() != Thread.State.RUNNABLE);
  }

  @Override
  public String threadMaker(Object scheduler) {
    return SCHEDULER;
  }
}
