package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.KEEPER;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.REJECT_TASK;
import static dev.holdup.libraries.adapter.Probe.Purpose.START_TASK;

import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.Peer;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.ExecutorAdapter.Load;
import dev.holdup.libraries.adapter.ExecutorAdapter.Worker;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.jdk.TaskQueues;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Jetty's thread pool. Its acceptors and selectors lease some of its threads for good. Those can
 * serve no request, so they count neither as busy nor towards the limit.
 */
public final class Jetty extends ExecutorAdapter {
  private static final String POOL = "org.eclipse.jetty.util.thread.QueuedThreadPool";
  private static final String RESERVE = "org.eclipse.jetty.util.thread.ReservedThreadExecutor";
  private static final List<String> IDLE =
      List.of(
          POOL,
          "org.eclipse.jetty.util.BlockingArrayQueue",
          RESERVE,
          "org.eclipse.jetty.io.ManagedSelector",
          "org.eclipse.jetty.server.ServerConnector");

  private final Member name = new Member("_name");
  private final Member threads = new Member("_threads");
  private final Member jobs = new Member("_jobs");
  private final Member maxThreads = new Member("_maxThreads");
  private final Member budget = new Member("_budget");
  private final Member leases = new Member("leases", "allocations");
  private final Member leasee = new Member("leasee");
  private final Member leasedThreads = new Member("threads");
  private final Member slots = new Member("_items");

  // A pool and its reserve each keep two counts in one long, with the idle threads in the low half.
  // Older versions have a field for each count.
  private final Member counts = new Member("_counts", "_count");
  private final Member started = new Member("_threadsStarted");
  private final Member idle = new Member("_threadsIdle", "_size");

  private final TaskQueues queues = new TaskQueues();

  public static Library library() {
    return new Library(new Jetty())
        // These tasks run until the server stops, each with a permit of its thread pool.
        .with(
            KEEPER,
            "org.eclipse.jetty.server.AbstractConnector$Acceptor",
            "org.eclipse.jetty.io.ManagedSelector$SelectorProducer")
        .clientOf(Peer.HTTP, "org.eclipse.jetty.client.");
  }

  Jetty() {
    super(
        "Jetty's thread pool",
        CREATE.in(POOL, "<init>"),
        // It keeps no count of its tasks.
        START_TASK.in(POOL, "runJob"),
        REJECT_TASK.in(POOL, "execute"));
  }

  /** The pool's name, without the hash in {@code qtp1740189450} or {@code HttpClient@6d1e7682}. */
  @Override
  public String name(Object pool) {
    return "jetty:"
        + name.as(String.class, pool).replaceFirst("(?<=^qtp)-?\\d+$|@\\p{XDigit}+$", "");
  }

  /** Never {@link #ENDED}, since a stopped pool can be started again. */
  @Override
  public int threads(Object pool) {
    return (int) Math.max(0, counts.isIn(pool) ? counts.number(pool) >> 32 : started.number(pool));
  }

  @Override
  public Load read(Object pool) {
    List<Worker> all = new ArrayList<>();
    for (Object thread : threads.as(Iterable.class, pool)) {
      all.add(new Worker((Thread) thread, -1));
    }
    long leased = 0;
    long reserved = 0;
    Object its = budget.ifPresent(pool);
    for (Object lease : its == null ? List.of() : leases.as(Iterable.class, its)) {
      Object taker = leasee.orNull(lease);
      if (taker != null && isA(taker.getClass(), RESERVE)) {
        reserved += idleIn(taker);
      } else {
        leased += leasedThreads.number(lease);
      }
    }
    long free = idleIn(pool);
    long queued = queues.due(jobs.of(pool), free);
    // A reserved thread waits to relieve a selector, and takes nothing from the queue.
    long withheld = queued > 0 && free == 0 ? reserved : 0;
    return new Load(
        Math.max(1, maxThreads.number(pool) - leased - withheld),
        Math.max(0, threads(pool) - free - reserved - leased),
        free,
        0,
        queued,
        all);
  }

  /** The threads of a pool, or of its reserve, that wait for a task. */
  private long idleIn(Object owner) {
    if (counts.isIn(owner)) {
      return Math.max(0, (int) counts.number(owner));
    } else if (idle.isIn(owner)) {
      return idle.number(owner);
    }
    // The newest reserve has a slot for each thread.
    AtomicReferenceArray<?> waiting = slots.as(AtomicReferenceArray.class, threads.of(owner));
    return IntStream.range(0, waiting.length()).filter(i -> waiting.get(i) != null).count();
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
    return thrown instanceof RejectedExecutionException && Member.ask(pool, "isRunning");
  }

  @Override
  public boolean servesRequests() {
    return true;
  }

  @Override
  public String threadMaker(Object pool) {
    return POOL;
  }

  /** Its queue waits by way of its own lock class, so the frame beyond that shows who waits. */
  @Override
  public boolean isSkippedInNames(String className) {
    return super.isSkippedInNames(className)
        || className.startsWith("org.eclipse.jetty.util.thread.AutoLock");
  }

  @Override
  public boolean idlesIn(String className) {
    return KnownLibraries.startsWithAny(className, IDLE);
  }
}
