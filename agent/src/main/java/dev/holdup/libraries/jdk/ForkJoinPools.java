package dev.holdup.libraries.jdk;

import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.GROW;

import dev.holdup.base.thread.JavaCode;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.Member;
import java.util.List;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code ForkJoinPool}, the common pool included, but not the scheduler of virtual threads. */
public final class ForkJoinPools extends ExecutorAdapter {
  private static final String POOL = "java.util.concurrent.ForkJoinPool";

  /** The common pool has another, and is nobody's: it is met when it starts a thread. */
  private static final String FULL_CONSTRUCTOR =
      "(ILjava/util/concurrent/ForkJoinPool$ForkJoinWorkerThreadFactory;"
          + "Ljava/lang/Thread$UncaughtExceptionHandler;ZI";

  private static final Load UNUSED = new Load(1, 0, 0, 0, 0, List.of());

  // Where the control word has its two counts, of 16 bits each.
  private static final int ACTIVE = 48;
  private static final int TOTAL = 32;

  /** The bit of the run state that is set once the pool takes up no more tasks. */
  private static final long STOP = Runtime.version().feature() < 22 ? 1L << 31 : 1;

  private final Member ctl = new Member("ctl");
  private final Member runState = new Member("runState", "mode");
  private final Member parallelism = new Member("parallelism", "mode");
  private final Member factory = new Member("factory");
  private final Member workersPool = new Member("pool");
  private final Member workQueue = new Member("workQueue");
  private final Member phase = new Member("phase");

  /** Before Java 19. The control word's counts are then less the parallelism. */
  private final Member mode = new Member("mode");

  private final WorkQueues queues = new WorkQueues();

  public ForkJoinPools() {
    super(
        "ForkJoinPool",
        CREATE.in(POOL, "<init>").taking(FULL_CONSTRUCTOR),
        GROW.in(POOL, "createWorker"));
  }

  /**
   * Whether a worker is parked until the pool has a task for it. Java 17 may leave the pool as the
   * blocker of a worker that has woken, so up to Java 21 its phase must be negative too.
   */
  @SuppressWarnings("ReferenceEquality") // A pool's equals is the application's code.
  public boolean isIdle(Thread worker, Object pool) {
    return LockSupport.getBlocker(worker) == pool
        && (Runtime.version().feature() > 21 || phase.number(workQueue.of(worker)) < 0);
  }

  /** The task whose end the thread is parked for, or null. */
  public static @Nullable ForkJoinTask<?> joinedBy(Thread thread) {
    return LockSupport.getBlocker(thread) instanceof ForkJoinTask<?> task
            && !Futures.isSignaller(task)
        ? task
        : null;
  }

  /** Whether a task only wraps a runnable or a callable, and so has no subtasks of its class. */
  public static boolean isPlain(ForkJoinTask<?> task) {
    return WorkQueues.isPlain(task);
  }

  public Object poolOf(ForkJoinWorkerThread worker) {
    return workersPool.of(worker);
  }

  public boolean isCommon(Object pool) {
    return queues.isCommon(pool);
  }

  @Override
  public @Nullable String name(Object pool) {
    return isCommon(pool) ? "ForkJoinPool.commonPool" : null;
  }

  @Override
  public @Nullable Thread anyThread(Object pool) {
    return queues.workers(pool).stream().findFirst().orElse(null);
  }

  @Override
  public int threads(Object pool) {
    int threads = count(pool, TOTAL);
    return threads == 0 && (runState.number(pool) & STOP) != 0 ? ENDED : threads;
  }

  /** The threads that stand in for blocked workers raise the limit for as long as they are busy. */
  @Override
  public @Nullable Load read(Object pool) {
    if (threads(pool) == ENDED) {
      return null;
    } else if (runsVirtualThreads(pool)) {
      return UNUSED;
    }
    List<Thread> workers = queues.workers(pool);
    List<Thread> busy = workers.stream().filter(worker -> !isIdle(worker, pool)).toList();
    WorkQueues.Contents tasks = queues.contents(pool);
    // A computation is meant to keep every worker busy, and others to take their turn after it.
    boolean waiting =
        !tasks.waiting().isEmpty() && (tasks.subtasks().isEmpty() || !areComputing(busy));
    return new Load(
        Math.max(Math.max(1, parallelism(pool)), busy.size()),
        busy.size(),
        idle(pool, workers.size() - busy.size()),
        queues.started(pool),
        waiting ? tasks.waiting().size() + tasks.unlisted() : 0,
        busy.stream().map(worker -> new Worker(worker, -1)).toList());
  }

  /** Whether a new task would have to wait for a busy worker. */
  public boolean isFull(Object pool) {
    long parked = queues.workers(pool).stream().filter(worker -> isIdle(worker, pool)).count();
    return idle(pool, parked) == 0 && count(pool, TOTAL) >= parallelism(pool);
  }

  /** The pool wakes no spare thread while as many as its parallelism count as active. */
  private long idle(Object pool, long parked) {
    return Math.max(0, Math.min(parked, (long) parallelism(pool) - count(pool, ACTIVE)));
  }

  /** Whether at least half run Java code, of those that do not wait for another's subtask. */
  private static boolean areComputing(List<Thread> busy) {
    List<Thread> working = busy.stream().filter(worker -> joinedBy(worker) == null).toList();
    return 2 * working.stream().filter(JavaCode::isRunBy).count() >= working.size();
  }

  private int parallelism(Object pool) {
    return (int) parallelism.number(pool) & 0xffff;
  }

  private int count(Object pool, int shift) {
    int count = (short) (ctl.number(pool) >>> shift);
    return Math.max(0, mode.isIn(pool) ? count + parallelism(pool) : count);
  }

  private boolean runsVirtualThreads(Object pool) {
    return threadMaker(pool).startsWith("java.lang.VirtualThread");
  }

  @Override
  public boolean hasQueue(Object pool) {
    return !runsVirtualThreads(pool) && queues.startsWithWaiting(pool);
  }

  @Override
  public List<Object> queued(Object pool) {
    return queues.contents(pool).waiting();
  }

  /** What is {@link #queued}, and the subtasks too. */
  public Stream<Object> allTasks(Object pool) {
    WorkQueues.Contents tasks = queues.contents(pool);
    return Stream.concat(tasks.waiting().stream(), tasks.subtasks().stream());
  }

  /** Its queues have no bound. */
  @Override
  public boolean isRejection(Object pool, @Nullable Throwable thrown) {
    return false;
  }

  @Override
  public String threadMaker(Object pool) {
    return factory.of(pool).getClass().getName();
  }
}
